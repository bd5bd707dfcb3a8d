import { count, el, size } from "./dom.js";

/**
 * esbuild's metafile.
 * @typedef {object} Meta
 * @property {Record<string, { imports: { path: string, external?: boolean }[] }>} inputs
 * @property {Record<string, { bytes: number, entryPoint?: string, inputs: Record<string, { bytesInOutput: number }> }>} outputs
 */

const SHOWN_MODULES = 20;

/**
 * @param {Meta} meta
 * @param {number} limitKiB
 */
export function bundleCard(meta, limitKiB) {
  const output = Object.values(meta.outputs).find((file) => file.entryPoint);
  if (!output?.entryPoint) return null;
  const importers = importersFrom(output.entryPoint, meta);
  const modules = Object.keys(meta.inputs)
    .map((path) => ({ path, bytes: output.inputs[path]?.bytesInOutput ?? 0 }))
    .sort((a, b) => b.bytes - a.bytes);
  const row = (/** @type {(typeof modules)[0]} */ { path, bytes }) =>
    moduleRow(path, bytes, bytes / modules[0].bytes, importers);

  const rest = modules.slice(SHOWN_MODULES);
  const more = el("button", `Show the other ${count(rest.length, "module")}`);
  more.onclick = () => more.replaceWith(el("div", rest.map(row)));
  const glue = modules.reduce((left, { bytes }) => left - bytes, output.bytes);
  const share = ((100 * output.bytes) / (limitKiB * 1024)).toFixed(0);
  return el(
    "article.card",
    el(
      "header",
      el("strong", `${size(output.bytes)} from ${count(modules.length, "module")}`),
      el("span.dim.end", `${share}% of the ${limitKiB} KiB limit; ${size(glue)} is the bundler's wrapper`),
    ),
    modules.slice(0, SHOWN_MODULES).map(row),
    rest.length > 0 && more,
  );
}

/**
 * Returns each module's importer on a shortest chain from the entry.
 * @param {string} entry
 * @param {Meta} meta
 */
function importersFrom(entry, meta) {
  /** @type {Map<string, string | undefined>} */
  const importers = new Map([[entry, undefined]]);
  for (const from of importers.keys()) {
    for (const { path, external } of meta.inputs[from]?.imports ?? []) {
      if (!external && !importers.has(path)) importers.set(path, from);
    }
  }
  return importers;
}

/**
 * @param {string} path
 * @param {number} bytes
 * @param {number} share of the largest module
 * @param {Map<string, string | undefined>} importers
 */
function moduleRow(path, bytes, share, importers) {
  const bar = el("span");
  bar.style.width = `${100 * share}%`;
  const importer = importers.get(path);
  const why = importer
    ? `imported by ${importer}`
    : importers.has(path)
      ? "the entry"
      : "added by the bundler";
  const chain = el("pre");
  const details = el(
    "details.module",
    el(
      "summary",
      el("code", path),
      el("span.dim", why),
      el("span.meter", bar),
      el("span.bytes", size(bytes)),
    ),
    chain,
  );
  details.ontoggle = () => {
    const paths = [];
    for (let at = /** @type {string | undefined} */ (path); at; at = importers.get(at)) paths.push(at);
    chain.textContent = paths.reverse().join("\n→ ");
  };
  return details;
}
