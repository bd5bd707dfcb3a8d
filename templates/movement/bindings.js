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
        if (typeof value !== "object" || !Number.isInteger(value?.length) || value.length < 0) {
          return " must be an array";
        }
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
      const problem = write(param.type, args[i]);
      if (problem) throw new TypeError(`${method}: ${param.name}${problem}`);
      return start;
    });
    refuseOverlap(method, params, args);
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
 * @type {(method: string, params: Field[], args: any[]) => void}
 */
function refuseOverlap(method, params, args) {
  params.forEach((param, i) => {
    if (!param.written) return;
    const other = params.find(
      ({ type }, j) =>
        j !== i &&
        type.kind === "slice" &&
        (holds(param.type, args[i], args[j]) || holds(type, args[j], args[i])),
    );
    if (other) {
      throw new TypeError(
        `${method}: ${param.name} may change, so it cannot share memory with ${other.name}; pass a copy`,
      );
    }
  });
}

/**
 * Reports whether a value, or an array in it, has an element in common with a slice.
 * @type {(type: Type, value: any, slice: any) => boolean}
 */
function holds(type, value, slice) {
  if (type.kind === "struct") return type.fields.some((field) => holds(field.type, value[field.name], slice));
  if (type.kind !== "array" && type.kind !== "slice") return false;
  if (ArrayBuffer.isView(value) && ArrayBuffer.isView(slice)) {
    const end = Math.min(value.byteOffset + value.byteLength, slice.byteOffset + slice.byteLength);
    return value.buffer === slice.buffer && Math.max(value.byteOffset, slice.byteOffset) < end;
  }
  if (value === slice) return value.length > 0;
  return Array.prototype.some.call(value, (element) => holds(type.elem, element, slice));
}

/**
 * Returns where the caller's values differ from the kernel's, and in how many
 * places each of their objects is.
 * @param {Change[]} changes
 */
function differences(changes) {
  /** @type {Map<unknown, number>} */
  const uses = new Map();
  /** @type {{ name: string, object: any, key: string | number, was: unknown, value: unknown }[]} */
  const edits = [];

  /** @type {(name: string, old: any, now: any) => void} */
  function compare(name, old, now) {
    uses.set(old, (uses.get(old) ?? 0) + 1);
    const stored = ArrayBuffer.isView(old) ? /** @type {any} */ (old).constructor.from(now) : now;
    for (const key of Array.isArray(now) ? now.keys() : Object.keys(now)) {
      const was = old[key];
      const value = now[key];
      if (typeof value === "object") compare(name, was, value);
      else if (stored[key] !== value)
        throw new TypeError(`${name} has a typed array that cannot hold ${value}`);
      else if (was !== value) edits.push({ name, object: old, key, was, value });
    }
  }

  for (const { name, old, now } of changes) compare(name, old, now);
  return { edits, uses };
}

/**
 * Puts what the kernel changed into the caller's own objects and arrays: all of
 * it, or if any would be lost, none.
 * @param {Change[]} changes
 */
function update(changes) {
  const { edits, uses } = differences(changes);
  if (edits.length === 0) return;
  for (const { name, object } of edits) {
    if (uses.get(object) !== 1) {
      throw new TypeError(`${name} changes an object that is in two places; give each place its own`);
    }
    if (!ArrayBuffer.isView(object) && Object.isFrozen(object)) {
      throw new TypeError(`${name} changes an object that is frozen`);
    }
  }
  // Only reading back shows what accessors, proxies and overlapping views make of a write.
  let done = 0;
  try {
    for (const { object, key, value } of edits) {
      Reflect.set(object, key, value);
      done++;
    }
    const [lost] = differences(changes).edits;
    if (lost) {
      const place = typeof lost.key === "number" ? `[${lost.key}]` : `.${lost.key}`;
      throw new TypeError(`${lost.name} does not keep what is written to ${place}; pass plain data`);
    }
  } catch (error) {
    for (const { object, key, was } of edits.slice(0, done).reverse()) Reflect.set(object, key, was);
    throw error;
  }
}
