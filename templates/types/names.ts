import type TS from "typescript-6";
import { Problem } from "./problem";
import type { TypeScript } from "./program";

/** The names that the checker forgets, or cannot find. */
export class Names {
  private readonly ts: TypeScript;
  private readonly program: TS.Program;
  private readonly seen = new Set<TS.Node>();
  private aliases: Map<TS.Type, TS.Symbol> | undefined;

  constructor(ts: TypeScript, program: TS.Program) {
    this.ts = ts;
    this.program = program;
  }

  /** Returns the user's alias of a computed type, as in `type Size = (typeof SIZES)[number]`. */
  aliasOf(type: TS.Type): TS.Symbol | undefined {
    this.aliases ??= this.forgottenAliases();
    return this.aliases.get(type);
  }

  private forgottenAliases(): Map<TS.Type, TS.Symbol> {
    const { ts, program } = this;
    const checker = program.getTypeChecker();
    const aliases = new Map<TS.Type, TS.Symbol>();
    for (const file of program.getSourceFiles()) {
      if (program.isSourceFileDefaultLibrary(file) || program.isSourceFileFromExternalLibrary(file)) continue;
      for (const node of file.statements) {
        if (!ts.isTypeAliasDeclaration(node) || node.typeParameters) continue;
        const [type, symbol] = [checker.getTypeAtLocation(node.name), checker.getSymbolAtLocation(node.name)];
        // Any other type, such as a string or an array, has uses that the alias does not name.
        const isNameless = type.isUnion()
          ? !(type.flags & ts.TypeFlags.Boolean)
          : type.symbol?.name.startsWith("__");
        if (symbol && isNameless && !type.aliasSymbol && !aliases.has(type)) aliases.set(type, symbol);
      }
    }
    return aliases;
  }

  /**
   * Refuses a name that the checker cannot find. It goes on without one, so an interface would lose
   * the properties of its base. Only what the API reaches counts: a core may use globals that it cannot see.
   * This follows a declaration's bases and aliases. Its members are places of their own.
   */
  requireFound(node: TS.Node, path: string): void {
    const { ts } = this;
    const checker = this.program.getTypeChecker();
    if (this.seen.has(node) || this.program.isSourceFileDefaultLibrary(node.getSourceFile())) return;
    this.seen.add(node);

    const name = ts.isTypeReferenceNode(node)
      ? node.typeName
      : ts.isExpressionWithTypeArguments(node) && node.expression;
    if (name) {
      const symbol = checker.getSymbolAtLocation(name);
      const found = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      if (!found?.declarations?.length) {
        throw Problem.at(
          name,
          `${path} needs the type ${name.getText()}, which was not found`,
          "import it from a file that is there; a global declaration is not seen",
        );
      }
      for (const declaration of found.declarations) this.requireFound(declaration, path);
    }
    node.forEachChild((child) => {
      if (ts.isTypeNode(child) || ts.isHeritageClause(child)) this.requireFound(child, path);
    });
  }

  /** Returns a problem for each module that a file re-exports, and that was not found. */
  missingModules(file: TS.SourceFile): Problem[] {
    return file.statements.flatMap((statement) => {
      const from = this.ts.isExportDeclaration(statement) && statement.moduleSpecifier;
      if (!from || this.program.getTypeChecker().getSymbolAtLocation(from)) return [];
      return Problem.at(
        from,
        `the types of ${from.getText()} were not found`,
        "correct the path, or install its types",
      );
    });
  }
}
