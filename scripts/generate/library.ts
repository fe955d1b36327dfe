/** The library's exports, read by the compiler from the declarations that are published. */
import { readdirSync } from "node:fs"
import { join, relative } from "node:path"
import { pathToFileURL } from "node:url"
import { isModuleNamespaceObject } from "node:util/types"
import { type Node, SyntaxKind } from "typescript/ast"
import { type Checker, type Program, SignatureKind, SymbolFlags, type Symbol as TsSymbol } from "typescript/sync"
import { root } from "../../test/support/sandbox.js"
import {
  type Export,
  exportsOf,
  identifiersIn,
  isModule,
  type Subpath,
  subpathsOf,
  target,
  withProgram
} from "./compiler.js"
import * as Examples from "./examples.js"
import { type Files, fenced, page } from "./markdown.js"

const built = join(root, "dist/lib")

const isEntryPoint = ({ specifier }: Subpath): boolean => !/\/[A-Z]/.test(specifier)

const entryPoints = (): ReadonlyArray<Subpath> => subpathsOf(root).filter(isEntryPoint)

const isOurs = (file: string): boolean => !relative(built, file).startsWith("..")

/** The statements of ours that declare a symbol. A member or a type parameter has none. */
const statementsOf = (symbol: TsSymbol): ReadonlyArray<Node> =>
  symbol.declarations
    .filter(({ path }) => isOurs(path))
    .flatMap((handle) => handle.resolve() ?? [])
    .map((node): Node => (node.kind === SyntaxKind.VariableDeclaration ? node.parent.parent : node))
    .filter((node) => node.parent?.kind === SyntaxKind.SourceFile)

/** Without what may change freely: comments, and the paths of modules. */
const print = (statement: Node): string =>
  statement
    .getText()
    .replace(/^\s*\/\*\*[\s\S]*?\*\/\n/gm, "")
    .replace(/^(export )?(declare )?/, "")
    .replace(/import\("(?:[^"]*\/)?([^"/]+?)(?:\.js)?"\)/g, "$1")
    .replace(/^( {4})+/gm, (indent) => indent.slice(indent.length / 2))
    .replace(/ \{\n\}$/, " {}")
    .replace(/[; ]$/gm, "")

/** The compiler declares the base of a Tag or an error apart from its class. */
const isBase = (symbol: TsSymbol): boolean => symbol.name.endsWith("_base")

/** A printed base, in the form that the class's source gives it. */
const asWritten = (base: string): string =>
  base
    .replace(/^const \w+: /, "")
    .replace(
      /^new <A extends Record.*YieldableError & \{\n {2}readonly _tag: ("\w+")\n\} & Readonly<A>$/,
      "Data.TaggedError($1)"
    )
    .replace(/\{\n {2}readonly _tag: Schema\.tag<"\w+">\n\} & /, "")

const membersOf = (checker: Checker, one: Export): ReadonlyArray<Export> =>
  isModule(one.symbol) ? exportsOf(checker, one.symbol) : [one]

/** Prints symbols, and collects those that they mention. */
const printer = (checker: Checker) => {
  const mentioned = new Set<TsSymbol>()
  const declare = ({ name, symbol }: Export): ReadonlyArray<string> =>
    statementsOf(symbol).flatMap((statement) => {
      const used = checker
        .getSymbolAtLocation(identifiersIn(statement))
        .flatMap((one) => (one === undefined ? [] : [target(checker, one)]))
        .filter((one) => statementsOf(one).length > 0)
      for (const one of used) if (!isBase(one)) mentioned.add(one)
      const base = isBase(symbol) ? undefined : used.find(isBase)
      const text = print(statement).replace(/(?<= extends )\w+_base\b/, (written) =>
        base === undefined ? written : asWritten(declare({ name: written, symbol: base }).join(""))
      )
      return name === symbol.name ? [text] : [`// Exported as ${name}`, text]
    })
  return { mentioned, declare }
}

/** Users can pass a service from one Layer to another without its Tag, but cannot reach into it. */
const opaque = (checker: Checker, symbol: TsSymbol): string | undefined =>
  /^class \w+ extends Context\.TagClass</.test(printer(checker).declare({ name: symbol.name, symbol }).join(""))
    ? `class ${symbol.name} // An opaque service`
    : undefined

const moduleOf = (symbol: TsSymbol): string =>
  relative(built, statementsOf(symbol)[0]?.getSourceFile().fileName ?? "")
    .replaceAll("\\", "/")
    .replace(/src\/|\.d\.ts$/g, "")

/** Those in examples/, and those in doc comments. */
const allExamples = (): ReadonlyArray<string> => [
  ...readdirSync(join(root, "examples")).flatMap((name) =>
    name.endsWith(".ts") ? [join(root, "examples", name)] : []
  ),
  ...Examples.extract(built)
]

/**
 * Within the checkout, `tsc` reads the sources, where internal names still exist. A published declaration that uses one
 * would silently be `any`, and an example that uses one would not compile for whoever copies it.
 */
const refuseUseOfInternals = (program: Program, examples: ReadonlyArray<string>): void => {
  const files = [...program.getSourceFileNames().filter(isOurs), ...examples]
  const faults = [...program.getSyntacticDiagnostics(files), ...program.getSemanticDiagnostics(files)]
  if (faults.length === 0) return
  const lines = faults.map(({ fileName = "", text }) => `${relative(root, fileName)}: ${text}`)
  throw new Error(
    ["These do not compile against the published types. Do they use something internal?", ...lines].join("\n")
  )
}

/** A value marked as internal leaves the types, but JavaScript could still come to depend on it. */
const refuseUndeclaredValues = async (file: string, declared: ReadonlySet<string>): Promise<void> => {
  const loaded: object = await import(pathToFileURL(file.replace(/d\.ts$/, "js")).href)
  const undeclared = Object.entries(loaded)
    .flatMap(([name, value]) =>
      isModuleNamespaceObject(value) ? Object.keys(value).map((key) => `${name}.${key}`) : [name]
    )
    .filter((name) => !declared.has(name))
  if (undeclared.length === 0) return
  throw new Error(
    `These are exported at run time but not in the types. Move them under internal/: ${undeclared.join(", ")}`
  )
}

const isFunctionOrLayer = (checker: Checker, symbol: TsSymbol): boolean => {
  if (!(symbol.flags & (SymbolFlags.Function | SymbolFlags.Variable))) return false
  const type = checker.getTypeOfSymbol(symbol)
  if (type === undefined) return false
  return type.getSymbol()?.name === "Layer" || checker.getSignaturesOfType(type, SignatureKind.Call).length > 0
}

/** What the doc comments of a namespace's functions and Layers lack. */
const undocumentedIn = (checker: Checker, one: Export): ReadonlyArray<string> =>
  membersOf(checker, one)
    .filter(({ symbol }) => isFunctionOrLayer(checker, symbol))
    .flatMap(({ name, symbol }) => {
      const value = statementsOf(symbol).find((statement) =>
        /^export declare (const|function) /.test(statement.getText())
      )
      const leading = value?.getFullText().slice(0, -value.getText().length) ?? ""
      return Examples.lackOf(isModule(one.symbol) ? `${one.name}.${name}` : name, leading) ?? []
    })

const namesOf = (checker: Checker, module: TsSymbol): ReadonlySet<string> =>
  new Set(
    exportsOf(checker, module).flatMap((one) =>
      isModule(one.symbol) ? membersOf(checker, one).map(({ name }) => `${one.name}.${name}`) : [one.name]
    )
  )

/** The compiler cannot name a type through `export * as`, so without its subpath a user could not export a Layer. */
const refuseWrongSubpaths = (namespaces: ReadonlyArray<Subpath>): void => {
  const line = ({ specifier, file }: Subpath) =>
    `"${specifier.replace("signalbox", ".")}": "./${relative(root, file)
      .replaceAll("\\", "/")
      .replace(/d\.ts$/, "js")}"`
  const wanted = namespaces.map(line)
  const listed = subpathsOf(root).flatMap((one) => (isEntryPoint(one) ? [] : [line(one)]))
  const faults = [
    ...wanted.filter((one) => !listed.includes(one)).map((one) => `add ${one}`),
    ...listed.filter((one) => !wanted.includes(one)).map((one) => `remove ${one}`)
  ]
  if (faults.length > 0) throw new Error(["In the exports of package.json:", ...faults].join("\n"))
}

const report = async (program: Program, checker: Checker): Promise<Files> => {
  const { mentioned, declare } = printer(checker)
  const exported = new Set<TsSymbol>()
  const files: Record<string, string> = {}
  const namespaces: Array<Subpath> = []
  const undocumented: Array<string> = []
  for (const { specifier, file } of entryPoints()) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file) as Node) as TsSymbol
    await refuseUndeclaredValues(file, namesOf(checker, module))
    const sections = exportsOf(checker, module).flatMap((one) => {
      const members = membersOf(checker, one)
      const source = isModule(one.symbol) ? one.symbol.declarations[0]?.path : undefined
      if (source !== undefined) namespaces.push({ specifier: `${specifier}/${one.name}`, file: source })
      undocumented.push(...undocumentedIn(checker, one))
      for (const { symbol } of members) exported.add(symbol)
      return [`## ${one.name}${isModule(one.symbol) ? ".*" : ""}`, fenced("ts", members.flatMap(declare))]
    })
    files[`api/library/${specifier.split("/").at(-1)}.md`] = page(specifier, sections)
  }
  refuseWrongSubpaths(namespaces)
  if (undocumented.length > 0) throw new Error(["Users call these, so say how:", ...undocumented].join("\n"))

  // A Set's iterator also visits what is added on the way, so this follows mentions to their end.
  const unnamed: Record<string, Array<string>> = {}
  for (const symbol of mentioned) {
    if (exported.has(symbol)) continue
    const module = moduleOf(symbol)
    unnamed[module] = [
      ...(unnamed[module] ?? []),
      opaque(checker, symbol) ?? declare({ name: symbol.name, symbol }).join("\n")
    ]
  }
  files["api/library/unexported.md"] = page("Types that exports mention", [
    "Users cannot import these, so their names and modules may change. Their shapes are promised.",
    ...Object.keys(unnamed)
      .sort()
      .flatMap((module) => [`## ${module}`, fenced("ts", unnamed[module]?.sort() ?? [])])
  ])
  return files
}

export const library = (): Promise<Files> => {
  const examples = allExamples()
  return withProgram([...entryPoints().map(({ file }) => file), ...examples], (program, checker) => {
    refuseUseOfInternals(program, examples)
    return report(program, checker)
  })
}
