/** @import { Kernel } from "./loader.js" */

/**
 * @typedef {{ kind: "bool" | "int32" | "uint32" | "int64" | "uint64" }
 *   | { kind: "struct", fields: Field[] }
 *   | { kind: "array", elem: Type, len: number }
 *   | { kind: "slice", elem: Type }} Type
 * @typedef {{ name: string, type: Type, written?: boolean }} Field
 * @typedef {{ name: string, method: string, params: Field[], results: Type[] }} Signature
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

  /** @type {(type: Type, into?: any) => any} Objects and arrays in `into` keep their identity. */
  function read(type, into) {
    switch (type.kind) {
      case "struct": {
        const object = into ?? {};
        for (const { name, type: member } of type.fields) object[name] = read(member, into?.[name]);
        return object;
      }
      case "array":
      case "slice": {
        const array = into ?? [];
        const length = type.kind === "slice" ? words[at++] : type.len;
        for (let i = 0; i < length; i++) array[i] = read(type.elem, into?.[i]);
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
    kernel.run(name);
    params.forEach((param, i) => {
      at = starts[i];
      if (param.written) read(param.type, args[i]);
    });
    at = 1;
    const values = results.map((type) => read(type));
    return values.length > 1 ? values : values[0];
  }

  const methods = signatures.map((s) => [s.method, (/** @type {unknown[]} */ ...args) => call(s, args)]);
  return { ...Object.fromEntries(methods), ...kernel.status };
}
