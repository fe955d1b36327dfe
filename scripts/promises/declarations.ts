/** A built package's published types, as one file that later builds can be compared with. */
import { relative } from "node:path"
import { type MethodSignatureDeclaration, type Node, SyntaxKind } from "typescript/ast"
import { type Checker, ModuleKind, SymbolFlags, type Symbol as TsSymbol } from "typescript/sync"
import { exportsOf, identifiersIn, nodesIn, subpathsOf, withProgram } from "../generate/compiler.js"

/** Each module's name starts with this. It goes on with its specifier, or with its path if it has none. */
export const RELEASED = "released:"

const header = `// Written by \`npm run promises -- --record\`, and never changed. It differs from the published types in two ways:
// methods are written as properties, whose parameters the compiler checks strictly, and a Tag's service is kept
// apart from its identity, so that a Layer's type matches that of any build whose Tags have the same keys.`

const TAG = /^(const \w+_base: [\w.()"/]+\.(?:Tag|Reference)Class<\w+, "[^"]+"), ([\s\S]+)>;$/

const statementOf = (node: Node): Node => (node.parent.kind === SyntaxKind.SourceFile ? node : statementOf(node.parent))

/** An import or an export of several names, cut down to one. */
const alone = (specifier: Node): string =>
  statementOf(specifier)
    .getText()
    .replace(/\{[^}]*\}/, `{ ${specifier.getText()} }`)

const isOverloaded = (method: MethodSignatureDeclaration): boolean =>
  nodesIn(method.parent, SyntaxKind.MethodSignature).some(
    (other) =>
      other !== method &&
      other.parent === method.parent &&
      (other as MethodSignatureDeclaration).name.getText() === method.name.getText()
  )

const print = (statement: Node): string => {
  let text = statement.getText()
  for (const method of nodesIn(statement, SyntaxKind.MethodSignature) as ReadonlyArray<MethodSignatureDeclaration>) {
    if (isOverloaded(method)) continue
    const written = method.getText()
    text = text.replace(` ${written}`, () => written.replace(/^(\w+\??)([\s\S]*);$/, " $1: { $2 };"))
  }
  return text.replace(/^\s*\/\*\*[\s\S]*?\*\/\n/gm, "").replace(/^(export )?declare /, "$1")
}

/** The lines of each file that `roots` need, by their place in it. */
const reachable = (checker: Checker, folder: string, roots: ReadonlyArray<TsSymbol>) => {
  const files = new Map<string, Map<Node, string>>()
  const published = new Set(roots.flatMap((root) => exportsOf(checker, root).map(({ symbol }) => symbol)))
  const symbols = new Set(roots.flatMap((root) => checker.getExportsOfModule(root)))

  const isOurs = (path: string) => !/^\.\.|node_modules/.test(relative(folder, path))
  const keep = (node: Node, text: string) => {
    const { fileName } = node.getSourceFile()
    files.set(fileName, (files.get(fileName) ?? new Map()).set(node, text))
  }
  const follow = (statement: Node) => {
    for (const used of checker.getSymbolAtLocation(identifiersIn(statement))) if (used !== undefined) symbols.add(used)
  }
  /** The compiler declares a Tag's base just before its class. The service of an unpublished Tag is not promised. */
  const keepClass = (symbol: TsSymbol, node: Node) => {
    const base = checker.getSymbolAtLocation(identifiersIn(node)).find((one) => one?.name === `${symbol.name}_base`)
    const declared = base?.declarations[0]?.resolve()
    const [, identity, service] = declared === undefined ? [] : (TAG.exec(print(statementOf(declared))) ?? [])
    if (declared === undefined || identity === undefined) return false
    const members = published.has(symbol) ? ` static readonly Service: ${service} ` : ""
    keep(node, `${identity}, any>;\n${print(node).replace(/\{\s*\}$/, () => `{${members}}`)}`)
    for (const name of published.has(symbol) ? [declared] : identifiersIn(declared).slice(1, 2)) follow(name)
    return true
  }

  // A Set's iterator also visits what is added on the way.
  for (const symbol of symbols) {
    const nodes = symbol.declarations.filter(({ path }) => isOurs(path)).flatMap((handle) => handle.resolve() ?? [])
    for (const node of nodes) {
      if (node.kind === SyntaxKind.SourceFile) continue
      if (symbol.flags & SymbolFlags.Alias) {
        keep(node, alone(node))
        symbols.add(checker.getImmediateAliasedSymbol(symbol) ?? symbol)
        continue
      }
      const statement = statementOf(node)
      if (statement !== node && node.kind !== SyntaxKind.VariableDeclaration) continue
      if (TAG.test(print(statement))) continue
      if (node.kind === SyntaxKind.ClassDeclaration && keepClass(symbol, node)) continue
      keep(statement, print(statement))
      follow(statement)
    }
  }
  return files
}

export const declarations = (folder: string): Promise<string> => {
  const subpaths = subpathsOf(folder)
  const nameOf = (file: string) =>
    RELEASED + (subpaths.find((one) => one.file === file)?.specifier ?? relative(folder, file).replace(".d.ts", ""))

  return withProgram(
    subpaths.map(({ file }) => file),
    (program, checker) => {
      const roots = subpaths.map(({ file }) => checker.getSymbolAtLocation(program.getSourceFile(file) as Node))
      const modules = [...reachable(checker, folder, roots as ReadonlyArray<TsSymbol>)].map(([file, lines]) => {
        const rename = (specifier: string) =>
          nameOf(program.getResolvedModule(file, specifier, ModuleKind.ESNext)?.resolvedFileName ?? specifier)
        const body = [...lines]
          .sort(([a], [b]) => a.pos - b.pos)
          .map(([, text]) => text.replace(/(?<=from "|import\(")[.#][^"]+/g, rename))
        return `declare module "${nameOf(file)}" {\n${body.join("\n")}\nexport {};\n}`
      })
      return `${[header, ...modules.sort()].join("\n\n").replace(/^( {4})+/gm, (all) => all.slice(all.length / 2))}\n`
    }
  )
}
