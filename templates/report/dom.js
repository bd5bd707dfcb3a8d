/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element from "tag.class.class". Strings become text nodes, never markup.
 * @param {string} selector
 * @param {(Child | Child[])[]} children
 */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Returns one of the JSON texts that came with the page.
 * @param {number} index
 */
export function embedded(index) {
  return JSON.parse(document.querySelectorAll('script[type="application/json"]')[index].textContent);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}
