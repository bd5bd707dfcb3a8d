/** @import { Kernel } from "./loader.js" */

/**
 * @typedef {{ kind: "bool" | "int32" | "uint32" | "int64" | "uint64" }
 *   | { kind: "struct", fields: Field[] }
 *   | { kind: "array", elem: Type, len: number }
 *   | { kind: "slice", elem: Type }} Type
 * @typedef {{ name: string, type: Type, written?: boolean }} Field
 * @typedef {{ name: string, method: string, params: Field[], results: Type[] }} Signature
 * @typedef {{ name: string, old: any, now: any }} Change
 */

/**
 * Returns an object with a method for each of the kernel's functions.
 * @param {Kernel} kernel
 * @param {Signature[]} signatures
 */
export function bind(kernel, signatures) {
  let words = kernel.reserve(0);
  let at = 0;

  /** @type {(word: number) => void} */
  function push(word) {
    if (at === words.length) words = kernel.reserve(at);
    words[at++] = word;
  }

  /**
   * Returns "" if the value fits the type, and otherwise the path to what does
   * not, with the reason. Nothing is ever rounded or wrapped to make it fit.
   * @type {(type: Type, value: any) => string}
   */
  function write(type, value) {
    switch (type.kind) {
      case "struct":
        if (typeof value !== "object" || value === null) return " must be an object";
        for (const field of type.fields) {
          const problem = write(field.type, value[field.name]);
          if (problem) return `.${field.name}${problem}`;
        }
        return "";
      case "array":
      case "slice":
        if (typeof value !== "object" || !Number.isInteger(value?.length)) return " must be an array";
        if (type.kind === "slice") push(value.length);
        else if (value.length !== type.len) return ` must have ${type.len} elements`;
        for (let i = 0; i < value.length; i++) {
          const problem = write(type.elem, value[i]);
          if (problem) return `[${i}]${problem}`;
        }
        return "";
      case "bool":
        if (typeof value !== "boolean") return " must be a boolean";
        push(+value);
        return "";
      case "int32":
      case "uint32":
        if (typeof value !== "number" || value !== (type.kind === "int32" ? value | 0 : value >>> 0)) {
          return ` must be a whole number that fits ${type.kind}, not ${String(value)}`;
        }
        push(value);
        return "";
      default: {
        const n = Number.isSafeInteger(value) ? BigInt(value) : value;
        const least = type.kind === "int64" ? -(1n << 63n) : 0n;
        if (typeof n !== "bigint" || n < least || n - least >= 1n << 64n) {
          return ` must be a bigint that fits ${type.kind}, not ${String(value)}`;
        }
        push(Number(n & 0xffffffffn));
        push(Number(n >> 32n));
        return "";
      }
    }
  }

  /** @type {(type: Type) => any} */
  function read(type) {
    switch (type.kind) {
      case "struct": {
        const object = /** @type {Record<string, unknown>} */ ({});
        for (const field of type.fields) object[field.name] = read(field.type);
        return object;
      }
      case "array":
      case "slice": {
        const array = [];
        const length = type.kind === "slice" ? words[at++] : type.len;
        for (let i = 0; i < length; i++) array.push(read(type.elem));
        return array;
      }
      case "bool":
        return words[at++] !== 0;
      case "int32":
        return words[at++];
      case "uint32":
        return words[at++] >>> 0;
      default: {
        const low = words[at++] >>> 0;
        const high = type.kind === "int64" ? words[at++] : words[at++] >>> 0;
        return (BigInt(high) << 32n) + BigInt(low);
      }
    }
  }

  /** @type {(signature: Signature, args: unknown[]) => unknown} */
  function call({ name, method, params, results }, args) {
    words = kernel.reserve(0);
    at = kernel.input;
    const starts = params.map((param, i) => {
      const start = at;
      const problem = write(param.type, args[i]) || overlap(params, args, i);
      if (problem) throw new TypeError(`${method}: ${param.name}${problem}`);
      return start;
    });
    kernel.run(name);
    at = 1;
    const values = results.map(read);
    /** @type {Change[]} */
    const changes = [];
    params.forEach((param, i) => {
      at = starts[i];
      if (param.written)
        changes.push({ name: `${method}: ${param.name}`, old: args[i], now: read(param.type) });
    });
    if (changes.length > 0) update(changes);
    return values.length > 1 ? values : values[0];
  }

  const methods = signatures.map((s) => [s.method, (/** @type {unknown[]} */ ...args) => call(s, args)]);
  return { ...Object.fromEntries(methods), ...kernel.status };
}

/**
 * In Go two slices of one array see each other's changes, and the kernel's
 * copies of them would not.
 * @type {(params: Field[], args: any[], i: number) => string}
 */
function overlap(params, args, i) {
  if (!params[i].written || args[i].length === 0) return "";
  const other = params.find((param, j) => j !== i && param.type.kind === "slice" && args[j] === args[i]);
  return other ? ` may change, so it cannot also be ${other.name}; pass a copy` : "";
}

/**
 * Puts what the kernel changed into the caller's own objects and arrays: all of
 * it, or if any would be lost, none.
 * @param {Change[]} changes
 */
function update(changes) {
  /** @type {Map<unknown, number>} */
  const uses = new Map();
  /** @type {{ name: string, object: any, key: string | number, value: unknown }[]} */
  const edits = [];

  /** @type {(name: string, old: any, now: any) => void} */
  function compare(name, old, now) {
    uses.set(old, (uses.get(old) ?? 0) + 1);
    const stored = ArrayBuffer.isView(old) ? /** @type {any} */ (old).constructor.from(now) : now;
    for (const key of Array.isArray(now) ? now.keys() : Object.keys(now)) {
      const value = now[key];
      if (typeof value === "object") compare(name, old[key], value);
      else if (stored[key] !== value)
        throw new TypeError(`${name} has a typed array that cannot hold ${value}`);
      else if (old[key] !== value) edits.push({ name, object: old, key, value });
    }
  }

  for (const { name, old, now } of changes) compare(name, old, now);
  for (const { name, object } of edits) {
    if (uses.get(object) !== 1) {
      throw new TypeError(`${name} changes an object that is in two places; give each place its own`);
    }
    if (!ArrayBuffer.isView(object) && Object.isFrozen(object)) {
      throw new TypeError(`${name} changes an object that is frozen`);
    }
  }
  for (const { object, key, value } of edits) object[key] = value;
}
