/** A core's API, as Caliber reads it from the types and writes it to `watch/host/api.json`. */
export interface Api {
  library?: boolean;
  calls: Signature[];
  effects: Signature[];
  scene?: Type;
  types: Declaration[];
}

export interface Signature {
  name: string;
  params: Field[];
  result?: Type;
}

interface Field {
  name: string;
  type: Type;
}

interface Type {
  kind: string;
  of?: Type;
  name?: string;
  values?: unknown[];
  absent?: string;
}

interface Shape {
  fields?: Field[];
  /** The properties that are always null. They do not cross. */
  nulls?: string[];
}

interface Declaration extends Shape {
  name: string;
  kind: string;
  tag?: string;
  cases?: ({ value: unknown } & Shape)[];
}

type Fields = Record<string, unknown>;

/** Each level takes two of the 250 or so calls that a watch's stack holds. */
const MAX_DEPTH = 64;

const NONE: never[] = [];

/** A value that is not of its type. */
export class Mismatch extends Error {
  override name = "ApiError";
}

/**
 * Copies values across the boundary in one direction, and throws a Mismatch for one that is not of
 * its type. A copy has its properties in the order of their declaration, whoever sent it.
 */
export class Crossing {
  private readonly types: Map<string | undefined, Declaration>;
  private readonly isInward: boolean;
  /** The way to the value at hand, of which the first part names the whole. */
  private readonly path: (string | number)[] = [];
  /** The call or effect whose argument that is, if it is one. */
  private owner = "";

  constructor(api: Api, direction: "in" | "out") {
    this.types = new Map(api.types.map((type) => [type.name, type]));
    this.isInward = direction === "in";
  }

  value(what: string, type: Type, value: unknown): unknown {
    this.owner = "";
    return this.copy(type, value, what, 0);
  }

  arguments({ name, params }: Signature, given: unknown[]): unknown[] {
    // The core may pass an effect more than it takes, as `list.forEach(host.cancel)` does.
    if (this.isInward && given.length > params.length) {
      throw new Mismatch(`${name}() was given ${given.length} arguments, but takes ${params.length}`);
    }
    this.owner = name;
    const copy = [];
    for (let i = 0; i < params.length; i++) {
      const param = params[i] as Field;
      copy[i] = this.copy(param.type, given[i], param.name, 0);
    }
    return copy;
  }

  private copy(type: Type, value: unknown, key: string | number, depth: number): unknown {
    this.path[depth] = key;
    if (type.absent !== undefined && (value === null || value === undefined)) {
      const absent = type.absent === "null" ? null : undefined;
      // JSON has no undefined and TOML has no null, so either may come in for the other.
      return this.isInward || value === absent ? absent : this.refuse(depth, `${absent} or a value`, value);
    }
    if (type.values?.includes(value) === false) return this.refuse(depth, oneOf(type.values), value);
    switch (type.kind) {
      case "boolean":
        return typeof value === "boolean" ? value : this.refuse(depth, "a boolean", value);
      case "number":
        return Number.isFinite(value) ? value : this.refuse(depth, "a finite number", value);
      case "int":
        return Number.isSafeInteger(value) ? value : this.refuse(depth, "a whole, safe number", value);
      case "string":
        return isText(value) ? value : this.refuse(depth, "a string", value);
    }
    if (depth >= MAX_DEPTH) {
      throw new Mismatch(`${this.where(3)} is nested over ${MAX_DEPTH} deep, or holds itself`);
    }
    if (type.kind === "array") return this.array(type.of as Type, value, depth);
    if (type.kind === "record") return this.record(type.of as Type, value, depth);

    const declaration = this.types.get(type.name) as Declaration;
    const { kind, fields = NONE, tag = "", cases = NONE } = declaration;
    if (kind === "tuple") return this.tuple(fields, value, depth);
    if (kind === "enum") return this.choose(cases, value, depth).value;
    const object = isObject(value) ? value : this.refuse(depth, "an object", value);
    if (kind === "object") return this.object(declaration, object, {}, depth);
    this.path[depth + 1] = tag;
    const chosen = this.choose(cases, object[tag], depth + 1);
    return this.object(chosen, object, { [tag]: chosen.value }, depth, tag);
  }

  private array(of: Type, value: unknown, depth: number): unknown[] {
    if (!Array.isArray(value)) return this.refuse(depth, "an array", value);
    const copy = [];
    for (let i = 0; i < value.length; i++) copy.push(this.copy(of, value[i], i, depth + 1));
    return copy;
  }

  private tuple(fields: Field[], value: unknown, depth: number): unknown[] {
    if (!Array.isArray(value) || value.length > fields.length) {
      return this.refuse(depth, `an array of ${fields.length}`, value);
    }
    const copy = [];
    for (const { type } of fields) copy.push(this.copy(type, value[copy.length], copy.length, depth + 1));
    while (this.isInward && copy.length > 0 && copy[copy.length - 1] === undefined) copy.pop();
    return copy;
  }

  /** Swift's dictionaries have no order, so keys are sorted on their way in. */
  private record(of: Type, value: unknown, depth: number): Fields {
    if (!isObject(value)) return this.refuse(depth, "a plain object", value);
    const keys = Object.keys(value);
    const copy = {};
    if (/[^ -~]/.test(keys.join(""))) this.refuseLookalikes(keys, depth);
    for (const key of this.isInward ? keys.sort() : keys) {
      if (!isText(key)) this.refuse(depth, "a record with keys of whole characters", key);
      put(copy, key, this.copy(of, value[key], key, depth + 1));
    }
    return copy;
  }

  /** Swift would make one key of "é" and of "e" with a combining accent, and lose a value. */
  private refuseLookalikes(keys: string[], depth: number): void {
    const seen = new Set<string>();
    for (const key of keys) {
      if (seen.size === seen.add(key.normalize()).size) {
        throw new Mismatch(
          `${this.where(depth)} has two spellings of the key ${show(key)}, which are one key in Swift; call normalize() on each`,
        );
      }
    }
  }

  /** TypeScript lets an object have more than its type says. On the way out, that stays behind. */
  private object(shape: Shape, value: Fields, copy: Fields, depth: number, tag?: string): Fields {
    const { fields = NONE, nulls = NONE } = shape;
    let known = tag === undefined ? 0 : 1;
    for (let i = 0; i < fields.length; i++) {
      const { name, type } = fields[i] as Field;
      let member = value[name];
      // Every object inherits "constructor" and the like.
      if ((typeof member === "function" || name === "__proto__") && !has(value, name)) member = undefined;
      if (member !== undefined) known++;
      put(copy, name, this.copy(type, member, name, depth + 1));
    }
    if (!this.isInward) return copy;
    for (let i = 0; i < nulls.length; i++) {
      if (value[nulls[i] as string] === null) known++;
      put(copy, nulls[i] as string, null);
    }
    if (Object.keys(value).length > known) {
      const key = Object.keys(value).find((key) => key !== tag && !fields.some(({ name }) => name === key));
      throw new Mismatch(`${this.where(depth)} has the property ${show(key)}, which its type lacks`);
    }
    return copy;
  }

  private choose<Case extends { value: unknown }>(cases: Case[], value: unknown, depth: number): Case {
    for (let i = 0; i < cases.length; i++) if (cases[i]?.value === value) return cases[i] as Case;
    return this.refuse(depth, oneOf(cases.map((candidate) => candidate.value)), value);
  }

  private refuse(depth: number, wanted: string, value: unknown): never {
    throw new Mismatch(`${this.where(depth)} must be ${wanted}, but is ${show(value)}`);
  }

  private where(depth: number): string {
    const step = (key: string | number) => (/^[a-z_$][\w$]*$/i.test(`${key}`) ? `.${key}` : `[${show(key)}]`);
    const inner = this.path.slice(1, depth + 1).map(step);
    return `${this.owner && `in ${this.owner}(), `}${this.path[0]}${inner.join("")}`;
  }
}

const has = (object: Fields, key: string): boolean =>
  Object.getOwnPropertyDescriptor(object, key) !== undefined;

/** Assigning to `__proto__` would make no property. */
function put(object: Fields, key: string, value: unknown): void {
  if (value === undefined) return;
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

const kindOf = (value: unknown): string => Object.prototype.toString.call(value);

const isObject = (value: unknown): value is Fields => kindOf(value) === "[object Object]";

/** Swift has no string for half a surrogate pair. */
const isText = (value: unknown): boolean =>
  typeof value === "string" && (value as { isWellFormed?(): boolean }).isWellFormed?.() !== false;

function oneOf(values: unknown[]): string {
  const shown = values.slice(0, 10).map(show).join(", ");
  return values.length === 1 ? shown : `one of ${shown}${values.length > 10 ? " and so on" : ""}`;
}

function show(value: unknown): string {
  if (typeof value === "string") {
    return isText(value) ? JSON.stringify(value.slice(0, 80)) : "text with half a surrogate pair";
  }
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (isObject(value)) return "an object";
  return Object(value) === value || typeof value === "bigint"
    ? `a ${kindOf(value).slice(8, -1)}`
    : String(value);
}
