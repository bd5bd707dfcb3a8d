// Turns what the core logs into text, in the same way on every engine. Unlike JSON it calls no
// getter, and it shows NaN, undefined, a Map and a cycle for what they are.
const MAX_DEPTH = 5;
const MAX_ITEMS = 100;

/** @type {(value: any, parents: object[], budget: { items: number }) => string} */
function show(value, parents, budget) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name}]`;
  if (Object(value) !== value) return String(value);
  if (parents.includes(value)) return "[cycle]";

  const inner = (/** @type {unknown} */ member) => show(member, [...parents, value], budget);
  /** @type {<T>(items: Iterable<T>, each: (item: T) => string) => string} */
  const list = (items, each) => {
    /** @type {string[]} */
    const texts = [];
    for (const item of items) {
      const isOver = parents.length === MAX_DEPTH || texts.length === MAX_ITEMS || budget.items-- <= 0;
      texts.push(isOver ? "…" : each(item));
      if (isOver) break;
    }
    return texts.join(", ");
  };

  // On Node the value is of another realm, so instanceof would fail.
  const kind = Object.prototype.toString.call(value);
  const isTyped = ArrayBuffer.isView(value) && kind !== "[object DataView]";
  if (Array.isArray(value) || isTyped) return `[${list(/** @type {unknown[]} */ (value), inner)}]`;
  if (kind === "[object Set]") return `Set {${list(value, inner)}}`;
  if (kind === "[object Map]") return `Map {${list(value, (entry) => entry.map(inner).join(" => "))}}`;
  const text = value.toString ? `${value}` : kind;
  if (text !== kind) return text;
  return `{${list(Object.keys(value), (key) => {
    const property = Object.getOwnPropertyDescriptor(value, key);
    return `${/^[\w$]+$/.test(key) ? key : inner(key)}: ${property?.get ? "[getter]" : inner(property?.value)}`;
  })}}`;
}

/** @param {unknown} value */
export const logText = (value) =>
  Object(value) === value ? show(value, [], { items: 10 * MAX_ITEMS }) : `${value}`;
