/**
 * Compares a build's types with a release's. Each promise becomes an assignment, which the compiler judges. That misses
 * an optional member or a parameter that is gone, so the two types are also walked side by side.
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { type InterfaceDeclaration, type Node, SyntaxKind } from "typescript/ast"
import {
  type Checker,
  type Diagnostic,
  type Program,
  SymbolFlags,
  type Symbol as TsSymbol,
  type Type,
  TypeFlags
} from "typescript/sync"
import { exportsOf, isModule, nodesIn, subpathsOf, withProgram } from "../generate/compiler.js"
import { RELEASED } from "./declarations.js"

/** An export of the release, and the same one in the build. */
interface Pair {
  readonly specifier: string
  readonly name: string
  readonly old: TsSymbol
  readonly now: TsSymbol | undefined
}

const labelOf = ({ specifier, name }: Pair): string => `${name} in ${specifier}`

const isSchema = (type: Type): boolean => type.getProperty("ast") !== undefined

/** The type arguments that users may have written: all of them, and only those without a default. */
const typeArguments = (symbol: TsSymbol): ReadonlySet<string> => {
  const declared = symbol.declarations.flatMap((one) => (one.resolve() as InterfaceDeclaration).typeParameters ?? [])
  const lists = symbol.flags & (SymbolFlags.Interface | SymbolFlags.TypeAlias | SymbolFlags.Class) ? [declared] : []
  return new Set(
    lists
      .flatMap((all) => [all, all.filter(({ defaultType }) => defaultType === undefined)])
      .map((list) => list.map(({ name, constraint }) => (constraint === undefined ? `"${name.getText()}"` : "any")))
      .map((list) => (list.length === 0 ? "" : `<${list.join(", ")}>`))
  )
}

/** A line that compiles only if the build keeps a promise. */
interface Line {
  readonly label: string
  readonly text: string
  /** A function that users write takes its parameters' types from the build, so wider ones do not break it. */
  readonly isLenient?: boolean
}

/**
 * A type parameter that no argument infers matches nothing, and neither does a result that is computed from one, even
 * if it is written the same. Such a function is compared with `any` for its type parameters.
 */
const fixedArguments = (type: Type): string => {
  const [signature] = type.getCallSignatures()
  if (signature === undefined) return ""
  const result = signature.getReturnType()
  const isOpen = signature.parameters.length === 0 || result.isMappedType() || result.isConditionalType()
  const open = isOpen ? signature.getTypeParameters() : []
  return open.length === 0 ? "" : `<${open.map(() => "any").join(", ")}>`
}

/** Users call the values, build values of the types, and both call and implement the services. */
const assignments = (checker: Checker, symbol: TsSymbol, old: string, now: string): Array<Omit<Line, "label">> => {
  const accepts = (type: (name: string) => string) => `{ const _: ${type(now)} = null! as ${type(old)} }`
  const built = [...typeArguments(symbol)].map((list) => ({ text: accepts((name) => name + list), isLenient: true }))
  if ((symbol.flags & SymbolFlags.Value) === 0) return built
  const type = checker.getTypeOfSymbol(symbol)
  // A Schema's own type changes with any field, so what it decodes and encodes is compared.
  if (isSchema(type)) return ["Type", "Encoded"].map((side) => ({ text: accepts((name) => `typeof ${name}.${side}`) }))
  const fixed = fixedArguments(type)
  const called = { text: `{ const _: typeof ${old}${fixed} = ${now}${fixed} }` }
  if (type.getProperty("Service") === undefined) return [called, ...built]
  return [called, { text: accepts((name) => `typeof ${name}.Service`) }]
}

/** Finds the members and parameters, at any depth, that a type had and has no more. */
const walker = (checker: Checker) => {
  const isForeign = ({ declarations }: TsSymbol) =>
    declarations.length > 0 && declarations.every(({ path }) => path.includes("/node_modules/"))

  const alternatives = (type: Type): ReadonlyArray<Type> =>
    type.isUnionType() ? type.getTypes().flatMap(alternatives) : [type]

  const partsOf = (type: Type): ReadonlyArray<readonly [string, Type]> => {
    if ((type.flags & (TypeFlags.Object | TypeFlags.Intersection)) === 0) return []
    const member = (one: TsSymbol) => [`.${one.name}`, checker.getTypeOfSymbol(one)] as const
    if (isSchema(type)) return ["Type", "Encoded"].flatMap((side) => type.getProperty(side) ?? []).map(member)
    const symbol = type.getSymbol()
    if (type.isTypeReference() && symbol !== undefined && isForeign(symbol)) {
      return checker.getTypeArguments(type).map((one, index) => [`<${index}>`, one])
    }
    return [
      ...type.getProperties().flatMap((one) => (isForeign(one) || one.name === "prototype" ? [] : [member(one)])),
      ...type.getIndexInfos().map(({ valueType }) => ["[]", valueType] as const),
      ...[...type.getCallSignatures(), ...type.getConstructSignatures()].flatMap((signature) => [
        ...signature.getParameters().map((one, at) => [`(argument ${at + 1})`, checker.getTypeOfSymbol(one)] as const),
        ["()", signature.getReturnType()] as const
      ])
    ]
  }

  const parts = (types: ReadonlyArray<Type>): ReadonlyMap<string, ReadonlyArray<Type>> => {
    const found = new Map<string, ReadonlyArray<Type>>()
    for (const [step, type] of types.flatMap(partsOf)) {
      found.set(step, [...new Set([...(found.get(step) ?? []), ...alternatives(type)])])
    }
    return found
  }

  /** A member that now comes from another library's type is still there. */
  const inherited = (types: ReadonlyArray<Type>, step: string): ReadonlyArray<Type> | undefined => {
    const member = types.map((type) => type.getProperty(step.slice(1))).find((one) => one !== undefined)
    return member && alternatives(checker.getTypeOfSymbol(member))
  }

  const seen = new Set<string>()
  const gone = (old: ReadonlyArray<Type>, now: ReadonlyArray<Type>): ReadonlyArray<string> => {
    const [before, after] = [old, now].map((types) => types.map(({ id }) => id).join())
    if (before === after || seen.has(`${before} ${after}`)) return []
    seen.add(`${before} ${after}`)
    if (now.some(({ flags }) => flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Instantiable))) return []
    const remaining = parts(now)
    return [...parts(old)].flatMap(([step, types]) => {
      const kept = remaining.get(step) ?? inherited(now, step)
      if (kept !== undefined) return gone(types, kept).map((rest) => step + rest)
      return /^(\.|\(argument)/.test(step) ? [step] : []
    })
  }

  const typesOf = (symbol: TsSymbol, meaning: SymbolFlags): ReadonlyArray<Type> => {
    if ((symbol.flags & meaning) === 0) return []
    return alternatives(
      meaning === SymbolFlags.Value ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol)
    )
  }
  return (old: TsSymbol, now: TsSymbol): ReadonlyArray<string> =>
    [SymbolFlags.Type, SymbolFlags.Value].flatMap((meaning) => gone(typesOf(old, meaning), typesOf(now, meaning)))
}

const pairsIn = (checker: Checker, specifier: string, old: TsSymbol, now: TsSymbol): ReadonlyArray<Pair> => {
  const remaining = new Map(exportsOf(checker, now).map(({ name, symbol }) => [name, symbol]))
  return exportsOf(checker, old).map(({ name, symbol }) => ({ specifier, name, old: symbol, now: remaining.get(name) }))
}

/** The first line of the compiler's reasoning is about the whole export, and the last ones name the cause. */
const explain = (fault: Diagnostic): string => {
  const chain = ({ text, messageChain }: Diagnostic): ReadonlyArray<string> => [
    text,
    ...(messageChain ?? []).slice(0, 1).flatMap(chain)
  ]
  return chain(fault)
    .slice(-3)
    .map((line) => `\n    ${line.replace(/import\("[^"]*"\)\./g, "").slice(0, 300)}`)
    .join("")
}

/** A released type that no longer compiles would be `any`, which everything matches. */
const refuseFaultsIn = (program: Program, file: string): void => {
  const faults = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
  if (faults.length > 0) throw new Error(`${file} does not compile:${faults.map(explain).join("")}`)
}

/** What the built package in `folder` breaks of the declarations in the file `released`. */
export const brokenExports = async (released: string, folder: string): Promise<ReadonlyArray<string>> => {
  const promised = [...readFileSync(released, "utf8").matchAll(/^declare module "released:(signalbox\b[^"]*)"/gm)]
  const subpaths = subpathsOf(folder).filter(({ specifier }) => promised.some(([, name]) => name === specifier))
  const broken = promised
    .filter(([, name]) => !subpaths.some(({ specifier }) => specifier === name))
    .map(([, name]) => `${name} is gone`)

  const lines: Array<Line> = []
  const imports: Array<string> = []
  await withProgram([released, ...subpaths.map(({ file }) => file)], (program, checker) => {
    refuseFaultsIn(program, released)
    const modules = nodesIn(program.getSourceFile(released) as Node, SyntaxKind.StringLiteral).filter(
      ({ parent }) => parent.kind === SyntaxKind.ModuleDeclaration
    )
    const walk = walker(checker)
    for (const [index, { specifier, file }] of subpaths.entries()) {
      const name = modules.find((one) => one.getText() === `"${RELEASED}${specifier}"`)
      const [old, now] = checker.getSymbolAtLocation([name as Node, program.getSourceFile(file) as Node])
      imports.push(
        `import * as Old${index} from "${RELEASED}${specifier}"`,
        `import * as Now${index} from "${specifier}"`
      )
      for (const pair of pairsIn(checker, specifier, old as TsSymbol, now as TsSymbol)) {
        const label = labelOf(pair)
        if (pair.now === undefined) broken.push(`${label} is gone`)
        // A namespace has a subpath of its own, under which its members are compared.
        if (pair.now === undefined || isModule(pair.old)) continue
        broken.push(...walk(pair.old, pair.now).map((path) => `${pair.name}${path} in ${specifier} is gone`))
        const statements = assignments(checker, pair.old, `Old${index}.${pair.name}`, `Now${index}.${pair.name}`)
        lines.push(...statements.map((line) => ({ ...line, label })))
      }
    }
  })

  // Inside the package, its own name resolves through its `exports`, as it does for users.
  const file = join(folder, ".cache/promises.ts")
  mkdirSync(dirname(file), { recursive: true })
  for (const strictFunctionTypes of [true, false]) {
    const judged = lines.filter(({ isLenient = false }) => isLenient !== strictFunctionTypes)
    const source = [...judged.map(({ text }) => text), ...imports].join("\n")
    writeFileSync(file, source)
    const faults = await withProgram([released, file], (program) => program.getSemanticDiagnostics(file), {
      strictFunctionTypes
    })
    for (const fault of faults) {
      const line = judged[source.slice(0, fault.pos).split("\n").length - 1]
      broken.push(`${line?.label ?? "An import"} has changed:${explain(fault)}`)
    }
  }
  return broken
}
