import type TS from "typescript-6";
import { Names } from "./names";
import { Problem } from "./problem";
import { INT_MARK, type TypeScript } from "./program";

export interface Type {
  kind: string;
  of?: Type;
  /** This encodes as the declaration's name, which is settled last. */
  name?: { toJSON(): string };
  values?: unknown[];
  absent?: "null" | "undefined";
}

export interface Field {
  name: string;
  doc?: string;
  type: Type;
}

interface Case {
  name: string;
  doc?: string;
  value: unknown;
  fields?: Field[];
  nulls?: string[];
}

type Body = { kind: string; fields?: Field[]; nulls?: string[]; tag?: string; cases?: Case[] };
type Declaration = Body & { name: string; doc?: string };

/** Where a type is used: its node, its path for a message, and the words of a name for it if it has none. */
export interface Place {
  node: TS.Node;
  path: string;
  name: string[];
}

const MAX_TYPES = 10_000;
const MAX_NESTING = 200;

const REMEDIES: Record<string, string> = {
  Date: "use a number of milliseconds since 1970",
  Map: "use Record<string, T>, or an array of pairs",
  Set: "use an array",
  Promise: "only a call's whole result may be a promise",
};

/** Turns TypeScript's types into those that can cross as JSON, and throws a Problem for any other. */
export class Types {
  private readonly ts: TypeScript;
  private readonly program: TS.Program;
  private readonly checker: TS.TypeChecker;
  private readonly declared = new Map<TS.Type, { declaration: Declaration; hasOwnName: boolean }>();
  readonly names: Names;
  private nesting = 0;

  constructor(ts: TypeScript, program: TS.Program) {
    this.ts = ts;
    this.program = program;
    this.checker = program.getTypeChecker();
    this.names = new Names(ts, program);
  }

  read(type: TS.Type, place: Place, mayBeLeftOut = false): Type {
    const { TypeFlags } = this.ts;
    const isNull = partsOf(type).some((part) => part.flags & TypeFlags.Null);
    const isUndefined = mayBeLeftOut || partsOf(type).some((part) => part.flags & TypeFlags.VoidLike);
    if (isNull && isUndefined) {
      throw refusal(
        place,
        "can be both null and undefined",
        "keep one of them: Swift and Kotlin have one way to say that there is no value",
      );
    }
    if (this.nesting >= MAX_NESTING || this.declared.size >= MAX_TYPES) {
      throw Problem.at(
        place.node,
        `the API has over ${MAX_TYPES} types, or nests them over ${MAX_NESTING} deep`,
        "look for a generic type that grows each time that it refers to itself",
      );
    }
    this.names.requireFound(place.node, place.path);
    this.nesting++;
    try {
      if (!isNull && !isUndefined) return this.present(type, place);
      return {
        ...this.present(this.checker.getNonNullableType(type), place),
        absent: isNull ? "null" : "undefined",
      };
    } finally {
      this.nesting--;
    }
  }

  /** Returns the declarations, with distinct names. Those that TypeScript names choose first. */
  finish(): Declaration[] {
    for (const [type, entry] of this.declared) {
      // It may have been met in an inferred type before its alias was.
      const alias = entry.hasOwnName ? undefined : this.namer(type);
      if (!alias) continue;
      Object.assign(entry.declaration, { name: capitalised(alias.name), doc: this.docOf(alias) });
      entry.hasOwnName = true;
    }
    const all = [...this.declared.values()];
    const taken = new Set<string>();
    for (const { declaration } of [...all.filter((d) => d.hasOwnName), ...all.filter((d) => !d.hasOwnName)]) {
      const wanted = declaration.name;
      for (let n = 2; taken.has(declaration.name); n++) declaration.name = wanted + n;
      taken.add(declaration.name);
    }
    return all.map(({ declaration }) => declaration);
  }

  /** A member of a mapped type may have no node in the user's own files. */
  nodeOf(symbol: TS.Symbol, otherwise: TS.Node): TS.Node {
    return symbol.declarations?.find((node) => !this.isStandard(node)) ?? otherwise;
  }

  docOf(symbol: TS.Symbol | undefined): string | undefined {
    const text = this.ts.displayPartsToString(symbol?.getDocumentationComment(this.checker));
    return text.replace(/\r\n?/g, "\n").trim() || undefined;
  }

  private present(type: TS.Type, place: Place): Type {
    const { TypeFlags } = this.ts;
    const parts = partsOf(type);
    const all = (flags: TS.TypeFlags) =>
      parts.every((part) => factorsOf(part).some((factor) => factor.flags & flags));
    const values = parts.map((part) => this.literal(part));
    const isLiteral = !values.includes(undefined);

    if (all(TypeFlags.BooleanLike))
      return parts.length === 1 && isLiteral ? { kind: "boolean", values } : { kind: "boolean" };
    if (all(TypeFlags.StringLike))
      return isLiteral ? this.declare(type, place, () => this.enumeration(type, place)) : { kind: "string" };
    if (all(TypeFlags.NumberLike)) {
      const isWhole = parts.every((part, i) => Number.isSafeInteger(values[i]) || part.getProperty(INT_MARK));
      return {
        kind: isWhole ? "int" : "number",
        values: isLiteral ? (values as number[]).sort((a, b) => a - b) : undefined,
      };
    }
    if (parts.length > 1) return this.declare(type, place, (named) => this.union(type, named));
    if (type.flags & TypeFlags.Any) {
      throw refusal(
        place,
        "is any, or of a type that was not found",
        "give it a type, and check that the type is imported",
      );
    }
    if (type.flags & TypeFlags.BigIntLike)
      throw refusal(place, "is a bigint", "use the SDK's Int, or a string");
    if (!factorsOf(type).every((factor) => factor.flags & TypeFlags.Object)) {
      throw refusal(
        place,
        `is ${this.checker.typeToString(type)}, which says nothing of its JSON`,
        "give it the type of the values that it has",
      );
    }
    return this.composite(type, place);
  }

  private composite(type: TS.Type, place: Place): Type {
    const { checker } = this;
    const element = (of: TS.Type | undefined, path: string) =>
      this.read(of as TS.Type, {
        ...place,
        path: place.path + path,
        name: [...this.wordsFor(type, place), "Item"],
      });
    if (checker.isArrayType(type)) return { kind: "array", of: element(type.getNumberIndexType(), "[]") };
    if (checker.isTupleType(type))
      return this.declare(type, place, (named) => this.tuple(type as TS.TupleTypeReference, named));

    const [index, ...others] = checker.getIndexInfosOfType(this.data(type, place));
    if (!index) return this.declare(type, place, (named) => this.object(type, named));
    if (
      others.length > 0 ||
      type.getProperties().length > 0 ||
      !factorsOf(index.keyType).some((key) => key.flags & this.ts.TypeFlags.StringLike)
    ) {
      throw refusal(
        place,
        "has an index signature beside properties, or one whose keys are not strings",
        "use Record<string, T>, in a property of its own",
      );
    }
    return { kind: "record", of: element(index.type, "[key]") };
  }

  /** Returns the type, unless its objects are more than their properties. */
  private data(type: TS.Type, place: Place): TS.Type {
    if (type.getCallSignatures().length + type.getConstructSignatures().length > 0) {
      throw refusal(place, "is a function", "pass data; to call the app, declare an effect");
    }
    for (const { symbol } of factorsOf(type)) {
      if (
        symbol?.flags & this.ts.SymbolFlags.Interface &&
        symbol.declarations?.some((node) => this.isStandard(node))
      ) {
        throw refusal(
          place,
          `is ${/^[AEIO]/.test(symbol.name) ? "an" : "a"} ${symbol.name}`,
          REMEDIES[symbol.name.replace("Readonly", "")] ??
            "use plain data: objects, arrays, strings and numbers",
        );
      }
    }
    return type;
  }

  private declare(type: TS.Type, place: Place, body: (place: Place) => Body): Type {
    let declaration = this.declared.get(type)?.declaration;
    if (!declaration) {
      for (const node of this.namer(type)?.declarations ?? []) this.names.requireFound(node, place.path);
      const name = this.wordsFor(type, place);
      declaration = { name: name.map(capitalised).join(""), doc: this.docOf(this.namer(type)), kind: "" };
      this.declared.set(type, { declaration, hasOwnName: name !== place.name });
      Object.assign(declaration, body({ ...place, name }));
    }
    const found = declaration;
    return { kind: "named", name: { toJSON: () => found.name } };
  }

  private enumeration(type: TS.Type, place: Place): Body {
    const cases = this.inWrittenOrder(type, place).map((part) => {
      const value = this.literal(part);
      return { name: part.symbol?.name ?? value, doc: this.docOf(part.symbol), value };
    });
    return {
      kind: "enum",
      cases: cases.filter(({ value }, i) => cases.findIndex((other) => other.value === value) === i),
    };
  }

  private tuple(type: TS.TupleTypeReference, place: Place): Body {
    const { elementFlags, labeledElementDeclarations } = type.target;
    if (elementFlags.length === 0 || elementFlags.some((flags) => flags & this.ts.ElementFlags.Variable)) {
      throw refusal(place, "is a tuple that is empty or has a rest element", "use an array");
    }
    const fields = this.checker.getTypeArguments(type).map((element, i) => {
      const name = labeledElementDeclarations?.[i]?.name.getText() ?? `item${i + 1}`;
      return {
        name,
        type: this.read(element, { ...place, path: `${place.path}[${i}]`, name: [...place.name, name] }),
      };
    });
    return { kind: "tuple", fields };
  }

  private object(type: TS.Type, place: Place): Body {
    const fields = this.fields(type, place);
    if (fields.length === 0)
      throw refusal(
        place,
        "has no properties, so nothing of its value would cross",
        "declare them, or use Record<string, T>",
      );
    return { kind: "object", fields, nulls: this.nulls(type) };
  }

  private nulls(type: TS.Type): string[] {
    const isNull = (symbol: TS.Symbol) => this.checker.getTypeOfSymbol(symbol).flags & this.ts.TypeFlags.Null;
    return type.getProperties().flatMap((symbol) => (isNull(symbol) ? symbol.name : []));
  }

  private fields(type: TS.Type, place: Place, tag?: string): Field[] {
    const { Never, Undefined, Null } = this.ts.TypeFlags;
    const properties = [...type.getProperties()];
    // Those of a Record<Union, T> come in an order that any other type can change.
    if (properties.every((symbol) => !symbol.declarations))
      properties.sort((a, b) => (a.name < b.name ? -1 : 1));
    return properties.flatMap((symbol) => {
      const { name } = symbol;
      const its = this.checker.getTypeOfSymbol(symbol);
      // Brands, and the properties that only a union's other cases have, hold no value.
      if (name === tag || name.startsWith("__@") || its.flags & (Never | Undefined | Null)) return [];
      const at = {
        node: this.nodeOf(symbol, place.node),
        path: `${place.path}.${name}`,
        name: [...place.name, name],
      };
      if (name.startsWith("#") || symbol.declarations?.some((node) => this.needsInstance(node))) {
        throw refusal(at, "is private to its class, or computed by it", "pass a plain object");
      }
      return { name, doc: this.docOf(symbol), type: this.read(its, at) };
    });
  }

  private needsInstance(node: TS.Declaration): boolean {
    const { ts } = this;
    const isHidden = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
    return isHidden !== 0 || (ts.isAccessor(node) && ts.isClassLike(node.parent));
  }

  private union(type: TS.Type, place: Place): Body {
    const parts = this.inWrittenOrder(type, place);
    const tagsOf = (part: TS.Type, name: string) => {
      const symbol = part.getProperty(name);
      return symbol
        ? partsOf(this.checker.getTypeOfSymbol(symbol)).map((tag) => this.literal(tag))
        : [undefined];
    };
    const isTag = ({ name }: TS.Symbol) => {
      const tags = parts.flatMap((part) => tagsOf(part, name));
      return !tags.includes(undefined) && new Set(tags).size === tags.length;
    };
    const isPlain = (part: TS.Type) =>
      factorsOf(part).every((factor) => factor.flags & this.ts.TypeFlags.Object) &&
      this.checker.getIndexInfosOfType(part).length === 0;
    const tag = parts.every(isPlain) ? parts[0].getProperties().find(isTag)?.name : undefined;
    if (tag === undefined) {
      throw refusal(
        place,
        `is ${this.checker.typeToString(type)}, a union that has no tag`,
        'make each case an object with a literal in one property, as in { kind: "text"; text: string }',
      );
    }
    const cases = parts.flatMap((part) =>
      tagsOf(part, tag).map((value) => ({
        name: value === true ? tag : value === false ? `not${capitalised(tag)}` : `${value}`,
        doc: this.docOf(this.namer(part)) ?? this.docOf(part.getProperty(tag)),
        value,
        fields: this.fields(this.data(part, place), { ...place, name: [...place.name, `${value}`] }, tag),
        nulls: this.nulls(part),
      })),
    );
    return { kind: "union", tag, cases };
  }

  /** The checker keeps a union's members in the order in which it first met each, anywhere. */
  private inWrittenOrder(type: TS.Type, place: Place): TS.Type[] {
    const parts = new Set(partsOf(type));
    const ordered = new Set<TS.Type>();
    const visit = (node: TS.Node): void => {
      const isLeaf =
        this.ts.isLiteralTypeNode(node) ||
        this.ts.isStringLiteral(node) ||
        this.ts.isTypeLiteralNode(node) ||
        this.ts.isTypeReferenceNode(node);
      const written = isLeaf ? this.checker.getTypeAtLocation(node) : undefined;
      if (written && written !== type)
        for (const part of partsOf(written)) if (parts.has(part)) ordered.add(part);
      node.forEachChild(visit);
    };
    if (parts.size > 1) visit(this.namer(type)?.declarations?.[0] ?? place.node);
    return [...new Set([...ordered, ...parts])];
  }

  private literal(type: TS.Type): string | number | boolean | undefined {
    if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
    return type.flags & this.ts.TypeFlags.BooleanLiteral
      ? this.checker.typeToString(type) === "true"
      : undefined;
  }

  /** Returns the user's symbol for a type, if it has one. */
  private namer(type: TS.Type): TS.Symbol | undefined {
    const { Interface, Class, Enum, TypeAlias, EnumMember } = this.ts.SymbolFlags;
    const symbol = type.aliasSymbol ?? type.symbol;
    const isOwn = symbol?.declarations?.some((node) => !this.isStandard(node));
    const names = isOwn && symbol.flags & (Interface | Class | Enum | TypeAlias | EnumMember);
    return names ? symbol : this.names.aliases.get(type);
  }

  /** `Page<Lap>` is PageLap. */
  private wordsFor(type: TS.Type, place: Place): string[] {
    const symbol = this.namer(type);
    if (!symbol) return place.name;
    const given = type.aliasSymbol ? type.aliasTypeArguments : (type as TS.TypeReference).typeArguments;
    const words = (given ?? []).map(
      (argument) => this.namer(argument)?.name ?? this.checker.typeToString(argument).slice(0, 20),
    );
    return [symbol.name, ...words];
  }

  private isStandard(node: TS.Node): boolean {
    return this.program.isSourceFileDefaultLibrary(node.getSourceFile());
  }
}

const partsOf = (type: TS.Type): TS.Type[] => (type.isUnion() ? type.types : [type]);

const factorsOf = (type: TS.Type): TS.Type[] => (type.isIntersection() ? type.types : [type]);

const refusal = (place: Place, what: string, fix: string): Problem =>
  Problem.at(place.node, `${place.path} ${what}`, fix);

const capitalised = (text: string): string =>
  text.replace(/(?:^|[^\p{ID_Continue}]+)(\p{ID_Continue}?)/gu, (_, first: string) => first.toUpperCase());
