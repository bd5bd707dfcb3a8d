import { el } from "./dom.js";

/**
 * @typedef {object} Finding
 * @property {string} message
 * @property {"fatal" | "warning"} [severity]
 * @property {string} [name]
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column]
 * @property {string} [source]
 * @property {string[]} [notes]
 * @property {string} [fix]
 */

/** @param {Finding} finding */
export function findingCard({ severity, name, file, line, column, source, message, notes, fix }) {
  const level = severity === "warning" ? "warning" : "error";
  return el(
    `article.card.finding.${level}`,
    el(
      "header",
      el(`span.badge.${level}`, level),
      file && el("code", [file, line, line && column].filter(Boolean).join(":")),
      name && el("span.dim.end", name),
    ),
    el("p.message", message),
    source?.trim() && el("pre.source", el("span.dim", `${line} │ `), excerpt(source, column)),
    notes && el("pre.notes", notes.join("\n")),
    fix && el("p.fix", el("strong", "Fix "), fix),
  );
}

/**
 * Returns the part of a line around a column, with the word there marked.
 * @param {string} source
 */
function excerpt(source, column = 0) {
  const reach = 100;
  if (!column) return [source.slice(0, 2 * reach)];
  const at = column - 1;
  const [, word, rest] = /^([\p{L}\p{N}_$]+|.?)(.*)/su.exec(source.slice(at, at + reach)) ?? [];
  return [source.slice(Math.max(0, at - reach), at), el("mark", word), rest];
}
