import { count, el } from "./dom.js";
import { blank, lcd } from "./lcd.js";

/**
 * @typedef {import("./lcd.js").Picture} Picture
 * @typedef {import("./lcd.js").Screen} Screen
 * @typedef {object} Mismatch
 * @property {string} scenario
 * @property {[string, string]} sides
 * @property {number} frame
 * @property {string[] | null} details
 * @property {Picture} [expected]
 * @property {Picture} [actual]
 */

/**
 * @param {Screen} screen
 * @param {Mismatch} mismatch
 * @param {string} when
 */
export function mismatchCard(screen, { scenario, sides, details, expected, actual }, when) {
  return el(
    "article.card.mismatch",
    el("header", el("code", scenario), el("span.dim.end", `${sides.join(" ≠ ")} at ${when}`)),
    expected && actual
      ? el(
          "div.pictures",
          el("figure", lcd(screen, expected), el("figcaption", `Expected: ${sides[0]}`)),
          el("figure", lcd(screen, actual), el("figcaption", `Actual: ${sides[1]}`)),
          difference(screen, expected, actual),
        )
      : el("p.dim", "No single frame shows this difference."),
    el(
      "table.state",
      el("tr", el("th", "What differs"), el("th", sides[0]), el("th", sides[1])),
      (details ?? []).map(stateRow),
    ),
  );
}

/**
 * Marks each pixel that differs in any layer, even under another, and each that a sprite changes.
 * @param {Screen} screen
 * @param {Picture[]} pictures
 */
function difference(screen, ...pictures) {
  const { width, height } = screen;
  const [a, b] = pictures.map((picture) => {
    const context = lcd(screen, picture).querySelector("canvas")?.getContext("2d") ?? blank(screen);
    const seen = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
    return { canvas: context.canvas, seen, layers: picture.layers ?? [] };
  });
  const context = blank(screen);
  context.drawImage(a.canvas, 0, 0);
  context.fillStyle = "#ffffffcc";
  context.fillRect(0, 0, width, height);
  context.fillStyle = "#e5202e";

  const depths = [...Array(Math.max(a.layers.length, b.layers.length)).keys()];
  let differing = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const inLayer = depths.some((i) => (a.layers[i]?.[y]?.[x] ?? ".") !== (b.layers[i]?.[y]?.[x] ?? "."));
      if (inLayer || a.seen[y * width + x] !== b.seen[y * width + x]) {
        context.fillRect(x, y, 1, 1);
        differing++;
      }
    }
  }
  return el(
    "figure",
    el("div.lcd", context.canvas),
    el("figcaption", `Differing: ${count(differing, "pixel")}`),
  );
}

/**
 * Splits "WHAT: EXPECTED ≠ ACTUAL", unless a value leaves it unclear where.
 * @param {string} detail
 */
function stateRow(detail) {
  const [, what, expected, actual, more = ""] =
    /^(.*?): ([^≠]*) ≠ ([^≠]*?)(, and \d+ more)?$/su.exec(detail) ?? [];
  if (what === undefined) return el("tr", Object.assign(el("td", detail), { colSpan: 3 }));
  return el("tr", el("td", what + more), el("td", el("del", expected)), el("td", el("ins", actual)));
}
