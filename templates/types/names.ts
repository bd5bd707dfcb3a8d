import type TS from "typescript-6";
import { Problem } from "./problem";
import type { TypeScript } from "./program";

/** The names that the checker forgets, or cannot find. */
export class Names {
  private readonly ts: TypeScript;
  private readonly program: TS.Program;
  private readonly seen = new Set<TS.Node>();
  /** The aliases that the API names and the checker forgets, as in `type Size = (typeof SIZES)[number]`. */
  readonly aliases = new Map<TS.Type, TS.Symbol>();

  constructor(ts: TypeScript, program: TS.Program) {
    this.ts = ts;
    this.program = program;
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
    if (ts.isTypeAliasDeclaration(node) && !node.typeParameters) this.noteAlias(node);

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

  private noteAlias({ name }: TS.TypeAliasDeclaration): void {
    const checker = this.program.getTypeChecker();
    const [type, symbol] = [checker.getTypeAtLocation(name), checker.getSymbolAtLocation(name)];
    const isNameless = !type.aliasSymbol && (type.isUnion() || type.symbol?.name.startsWith("__"));
    if (symbol && isNameless && !this.aliases.has(type)) this.aliases.set(type, symbol);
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
