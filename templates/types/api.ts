import type TS from "typescript-6";
import { Problem } from "./problem";
import type { Request, TypeScript } from "./program";
import { type Field, type Place, type Type, Types } from "./types";

interface Signature {
  name: string;
  doc?: string;
  params: Field[];
  result?: Type;
}

type Role = "call" | "effect";

const RESERVED = {
  call: ["save", "press", "layers", "scene", "tick", "wakeAt"],
  effect: ["saved", "haptic"],
};

const MAX_PROBLEMS = 20;

/** Returns the API that a file declares, or the functions that it exports. */
export function readApi(
  ts: TypeScript,
  program: TS.Program,
  request: Request,
): { api?: object; problems?: Problem[] } {
  const problems = program
    .getSourceFiles()
    .filter(
      (file) => !program.isSourceFileDefaultLibrary(file) && !program.isSourceFileFromExternalLibrary(file),
    )
    .flatMap((file) => program.getSyntacticDiagnostics(file))
    .map(
      (d) =>
        new Problem(
          d.file,
          d.start,
          ts.flattenDiagnosticMessageText(d.messageText, " "),
          "correct the syntax",
        ),
    );
  if (problems.length > 0) return { problems: problems.slice(0, MAX_PROBLEMS) };

  const checker = program.getTypeChecker();
  const types = new Types(ts, program);
  const file = program.getSourceFile(request.file) as TS.SourceFile;
  problems.push(...types.names.missingModules(file));
  const module = checker.getSymbolAtLocation(file);
  const exported = module ? checker.getExportsOfModule(module) : [];
  const resolve = (symbol: TS.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  /** One part's problem does not hide those of the others. */
  function attempt<T>(read: () => T): T[] {
    try {
      return [read()];
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      problems.push(error);
      return [];
    }
  }

  function declared(name: string): { type: TS.Type; node: TS.Node } | undefined {
    const symbol = exported.find((candidate) => candidate.name === name);
    if (!symbol || !(resolve(symbol).flags & ts.SymbolFlags.Type)) return undefined;
    return {
      type: checker.getDeclaredTypeOfSymbol(resolve(symbol)),
      node: types.nodeOf(resolve(symbol), file),
    };
  }

  function signature(role: Role, name: string, symbol: TS.Symbol): Signature {
    const node = types.nodeOf(symbol, file);
    const refuse = (what: string, fix: string) => Problem.at(node, `the ${role} ${name} ${what}`, fix);
    const [only, ...others] = checker.getTypeOfSymbol(symbol).getCallSignatures();
    if (RESERVED[role].includes(name))
      throw refuse("has a name that Caliber uses", `rename it; ${RESERVED[role].join(", ")} are taken`);
    if (!/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name) || name === "__proto__")
      throw refuse("has a name that no method can have", "rename it");
    if (symbol.flags & ts.SymbolFlags.Optional) throw refuse("is optional", "remove the ?");
    if (checker.getTypeOfSymbol(symbol).flags & ts.TypeFlags.Any)
      throw refuse("is of the type any", "give it a type");
    if (!only) throw refuse("is not a function", `write it as ${name}(): ...`);
    if (others.length > 0) throw refuse("has overloads", "give each its own name");
    if (only.typeParameters) throw refuse("is generic", "declare one for each type that it is used with");

    const params = only.parameters.map((param, index) => parameter(name, param, index, node));
    const returned = checker.getAwaitedType(only.getReturnType()) ?? only.getReturnType();
    const read = { name, doc: types.docOf(symbol), params };
    if (
      returned.flags & (ts.TypeFlags.VoidLike | ts.TypeFlags.Never) &&
      (role === "call" || returned === only.getReturnType())
    )
      return read;
    if (role === "effect")
      throw refuse("returns a value", "return void, and have the app bring the answer back as a call");
    const written = (only.declaration as TS.SignatureDeclaration | undefined)?.type;
    return {
      ...read,
      result: types.read(returned, {
        node: written ?? node,
        path: `the result of ${name}()`,
        name: [name, "Result"],
      }),
    };
  }

  /** A parameter that is destructured is named after its type, if that tells it from the others. */
  function nameOfPattern(node: TS.ParameterDeclaration, index: number): string {
    const wish = ({ name, type }: TS.ParameterDeclaration) => {
      if (ts.isIdentifier(name)) return name.text;
      if (type && ts.isTypeReferenceNode(type) && ts.isIdentifier(type.typeName) && !type.typeArguments)
        return type.typeName.text.replace(/^\p{Lu}+(?!\p{Ll})|^./u, (start) => start.toLowerCase());
      return ts.isObjectBindingPattern(name) ? "options" : undefined;
    };
    const isTaken = node.parent.parameters.some((other) => other !== node && wish(other) === wish(node));
    return (!isTaken && wish(node)) || `argument${index + 1}`;
  }

  function parameter(owner: string, symbol: TS.Symbol, index: number, near: TS.Node): Field {
    const node =
      symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration)
        ? symbol.valueDeclaration
        : undefined;
    const name = !node || ts.isIdentifier(node.name) ? symbol.name : nameOfPattern(node, index);
    const place: Place = { node: node ?? near, path: `in ${owner}(), ${name}`, name: [owner, name] };
    if (node?.dotDotDotToken) throw Problem.at(node, `${place.path} is a rest parameter`, "take an array");
    // With `= null`, leaving it out and passing null are the same.
    const mayBeLeftOut = !!node?.initializer && node.initializer.kind !== ts.SyntaxKind.NullKeyword;
    return {
      name,
      doc: types.docOf(symbol),
      type: types.read(checker.getTypeOfSymbol(symbol), place, mayBeLeftOut),
    };
  }

  function members(role: Role, of: ReturnType<typeof declared>): Signature[] {
    if (
      of &&
      (!(of.type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) || of.type.getStringIndexType())
    ) {
      problems.push(
        Problem.at(
          of.node,
          `this type does not list its ${role}s`,
          "write an interface with a method for each",
        ),
      );
      return [];
    }
    if (of) attempt(() => types.names.requireFound(of.node, `the list of ${role}s`));
    return (of?.type.getProperties() ?? []).flatMap((member) =>
      attempt(() => signature(role, member.name, member)),
    );
  }

  function functions(): Signature[] {
    const mayBeFunction = (symbol: TS.Symbol) => {
      if (symbol.name === "default" || symbol.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration))
        return false;
      if (!(resolve(symbol).flags & ts.SymbolFlags.Value)) return false;
      const type = checker.getTypeOfSymbol(resolve(symbol));
      return type.flags & ts.TypeFlags.Any || type.getCallSignatures().length > 0;
    };
    const calls = exported
      .filter(mayBeFunction)
      .flatMap((symbol) => attempt(() => signature("call", symbol.name, resolve(symbol))));
    for (const problem of problems) {
      Object.assign(problem, {
        notes: ["to leave a function out, list the others as Calls in the file that core.api names"],
      });
    }
    return calls;
  }

  const [Calls, Effects, Scene] = request.isDeclared ? ["Calls", "Effects", "Scene"].map(declared) : [];
  const calls = request.isDeclared ? members("call", Calls) : functions();
  const effects = members("effect", Effects);
  // The SDK's own Scene is the one that the pixel views draw, and they check it.
  const isOwnScene =
    Scene && Scene.type.symbol?.declarations?.[0]?.getSourceFile().fileName !== `${request.sdk}/contract.ts`;
  const [scene] = isOwnScene
    ? attempt(() => types.read(Scene.type, { node: Scene.node, path: "scene", name: ["Scene"] }))
    : [];

  const extra = Effects ?? Scene;
  if (request.isLibrary && extra) {
    problems.push(
      Problem.at(
        extra.node,
        "a library has no effects and no scene",
        "export createCore from the entry, or remove this type",
      ),
    );
  } else if (problems.length === 0 && request.isDeclared && !Calls && !extra) {
    problems.push(
      new Problem(
        file,
        0,
        "this file exports none of the types Calls, Effects and Scene",
        "add: export interface Calls { ... }",
      ),
    );
  } else if (problems.length === 0 && !request.isDeclared && calls.length === 0) {
    problems.push(
      new Problem(
        file,
        0,
        "the entry exports neither createCore nor any other function by name",
        "export each function by name, as in export function split(…); or export createCore",
      ),
    );
  }
  if (problems.length > 0) return { problems: problems.slice(0, MAX_PROBLEMS) };
  return { api: { library: request.isLibrary, calls, effects, scene, types: types.finish() } };
}
