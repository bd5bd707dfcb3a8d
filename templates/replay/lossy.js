// Finds the values that JSON.stringify loses in silence.

/** Returns "NaN", "a Map" or "a Set" for a value that JSON cannot hold, or else "". @param {any} value */
function lossOf(value) {
  if (typeof value !== "object") return Number.isNaN(value) ? "NaN" : "";
  // Unlike instanceof, this also knows the objects of another realm.
  const kind = value?.[Symbol.toStringTag];
  return (kind === "Map" || kind === "Set") && value.size > 0 ? `a ${kind}` : "";
}

/** @typedef {{ text: string, isOfNaN: boolean, error: Error }} Loss */

/** A save may hold the text as it is, or as a string of JSON. @param {string} save @param {Loss} loss */
export const isIn = (save, { text }) => save.includes(text) || save.includes(JSON.stringify(text));

/**
 * Returns a JSON.stringify that calls found with each text from which something was lost.
 * @param {typeof JSON.stringify} stringify
 * @param {(loss: Loss) => void} found
 * @returns {typeof JSON.stringify}
 */
export function watchingForLoss(stringify, found) {
  return (/** @type {unknown} */ value, /** @type {any} */ replacer, /** @type {any} */ space) => {
    let what = "";
    let where = "";
    /** @this {unknown} @param {string} key @param {unknown} member */
    function watch(key, member) {
      const result = typeof replacer === "function" ? replacer.call(this, key, member) : member;
      const isKept = key === "" || !Array.isArray(replacer) || Array.isArray(this) || replacer.includes(key);
      if (isKept && !what) {
        what = lossOf(result);
        where = key;
      }
      return isKept ? result : undefined;
    }
    const watched = stringify(value, watch, space);
    const text = Array.isArray(replacer) ? stringify(value, replacer, space) : watched;
    if (what) {
      const isOfNaN = what === "NaN";
      const remedy = isOfNaN ? "" : ", and is written as {}; convert it to an array, or leave it out";
      found({
        text,
        isOfNaN,
        error: new TypeError(`${what} reached JSON.stringify, at ${stringify(where)}${remedy}`),
      });
    }
    return text;
  };
}
