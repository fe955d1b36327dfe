/** What the report, the record of a release and the comparison with it all ask of the compiler. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { type Node, SyntaxKind } from "typescript/ast"
import { API, type Checker, ModuleKind, type Program, SymbolFlags, type Symbol as TsSymbol } from "typescript/sync"

export interface Subpath {
  readonly specifier: string
  /** Its declarations. */
  readonly file: string
}

/** What can be imported from the built package in `folder`. */
export const subpathsOf = (folder: string): ReadonlyArray<Subpath> =>
  Object.entries<string>(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).exports)
    .filter(([, file]) => file.endsWith(".js"))
    .map(([path, file]) => ({
      specifier: `signalbox${path.slice(1)}`,
      file: join(folder, file.replace(/js$/, "d.ts"))
    }))

export const withProgram = async <A>(
  files: ReadonlyArray<string>,
  use: (program: Program, checker: Checker) => A | Promise<A>,
  options: { readonly strictFunctionTypes?: boolean } = {}
): Promise<A> => {
  const api = new API()
  try {
    const program = api.createProgram(files, { module: ModuleKind.NodeNext, strict: true, types: ["node"], ...options })
    return await use(program, program.getProject().checker)
  } finally {
    api.close()
  }
}

export const target = (checker: Checker, symbol: TsSymbol): TsSymbol =>
  symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol

export const isModule = (symbol: TsSymbol): boolean => (symbol.flags & SymbolFlags.ValueModule) !== 0

export interface Export {
  readonly name: string
  readonly symbol: TsSymbol
}

export const exportsOf = (checker: Checker, module: TsSymbol): ReadonlyArray<Export> =>
  checker
    .getExportsOfModule(module)
    .map((symbol) => ({ name: symbol.name, symbol: target(checker, symbol) }))
    .sort((a, b) => a.name.localeCompare(b.name, "en"))

export const nodesIn = (node: Node, kind: SyntaxKind): ReadonlyArray<Node> => {
  const found: Array<Node> = node.kind === kind ? [node] : []
  node.forEachChild((child) => void found.push(...nodesIn(child, kind)))
  return found
}

export const identifiersIn = (node: Node): ReadonlyArray<Node> => nodesIn(node, SyntaxKind.Identifier)
