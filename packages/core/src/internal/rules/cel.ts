/** Compiles conditions. Only `import()` leads here, since this loads CEL and RE2. */
import type { ASTNode, ParseResult, SourceRange } from "@marcbachmann/cel-js"
import { ExactNumber } from "@signalbox/shared/ExactNumber"
import { bigIntOf, hasExactNumber, isObject } from "@signalbox/shared/Json"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Either from "effect/Either"
import type { Condition } from "../../Condition.js"
import type { Context } from "../../Interceptor.js"
import type { Entry } from "../../TapeRecorder.js"
import { countLoops, Meter, maxSteps } from "./cost.js"
import { makeEnvironment } from "./environment.js"
import { ConditionFailed, InvalidCondition } from "./errors.js"
import { refuseLookalikes } from "./lookalikes.js"
import { ofEntry, ofMessage, type Variables } from "./variables.js"

const maxLength = 10_000

interface CelError extends Error {
  readonly code?: string
  readonly summary?: string
  readonly range?: SourceRange
  readonly node?: ASTNode
}

const [yes, no] = [Either.right(true), Either.right(false)]

const tooCostly = Either.left(
  new ConditionFailed({ message: `its condition takes over ${maxSteps} steps for this message. Send less at once.` })
)

/** A condition may compare with a secret from the environment. Only a string that is a key, in `a['b']`, is shown. */
const withoutStrings = (source: string): string =>
  source.replace(/("""|'''|"|')(?:\\.|.)*?\1/gs, (text, _, at: number) =>
    /\w\[$/.test(source.slice(0, at)) ? text : "'…'"
  )

const habits: ReadonlyArray<readonly [RegExp, string]> = [
  [/(?<![.\w])(and|or|not)\b/i, " CEL writes and, or and not as &&, || and !."],
  [/(?<![=!<>])=(?!=)|[=!]==|<>/, " Compare with == or !=."]
]

const methods = ["matches", "contains", "startsWith", "endsWith", "lowerAscii", "upperAscii", "size", "exists", "all"]

/**
 * What somebody who knows another language meant by a condition that does not compile: a hint with its leading space,
 * or empty. The condition comes without the text of its strings.
 */
const hintFor = (condition: string, summary: string): string => {
  const method = /no matching overload for '[^(]*\.(\w+)\(/.exec(summary)?.[1]
  if (method !== undefined) return methods.includes(method) ? "" : didYouMean(method, methods)
  return habits.find(([habit]) => habit.test(condition))?.[1] ?? ""
}

const invalid = (source: string, names: ReadonlyArray<string>, { code, summary, message, range }: CelError) => {
  const offset = range?.start ?? 0
  const name = source.slice(offset, range?.end)
  if (code !== "unknown_variable") {
    const hint = hintFor(withoutStrings(source), summary ?? "")
    return new InvalidCondition({ offset, message: `${summary ?? message} (at character ${offset + 1}).${hint}` })
  }
  const hint = didYouMean(name, names) || ` Text needs quotes. The variables are ${names.join(", ")}.`
  return new InvalidCondition({ offset, message: `Unknown variable '${name}' (at character ${offset + 1}).${hint}` })
}

/** These name types only. The library's other messages may quote a value, which may be a secret. */
const safeToTell = /^(no_such_overload|no_matching_overload|invalid_logical_operand|division_by_zero|evaluation_error)$/

/** The range of `a.b` covers only `b`. */
const startOf = (node: ASTNode): number => (node.op === "." || node.op === "[]" ? startOf(node.args[0]) : node.start)

const failed = (source: string, { code = "", summary, node }: CelError) => {
  const part = withoutStrings(node === undefined ? source : source.slice(startOf(node), node.end))
  const why = safeToTell.test(code) ? summary : code.replaceAll("_", " ") || "a value of the wrong kind"
  const message =
    code === "no_such_key"
      ? `${part} is missing. Send it, or have the condition test for it with has().`
      : `${part} cannot be evaluated: ${why}.`
  return Either.left(new ConditionFailed({ message }))
}

/**
 * JSON in CEL's own types. The library tells an object's type by its `constructor`, which JSON is free to use as a key.
 * A whole number too large for a double becomes an int, so that it is compared by all its digits.
 */
const inCelTypes = (value: unknown): unknown => {
  if (value instanceof ExactNumber) return bigIntOf(value) ?? Number(value)
  if (Array.isArray(value)) return value.map(inCelTypes)
  if (!isObject(value) || value instanceof Date) return value
  return new Map(Object.entries(value).map(([key, child]) => [key, inCelTypes(child)]))
}

/** Most values need no conversion. Every rule reads the same ones, so each is searched once. */
const searched = new WeakMap<object, unknown>()

const ifExact = (value: unknown): unknown => {
  if (typeof value !== "object" || value === null) return value
  if (!searched.has(value)) searched.set(value, hasExactNumber(value) ? inCelTypes(value) : undefined)
  return searched.get(value) ?? value
}

/** A loop reads a variable again and again. */
const convertingOnce = (): ((value: unknown) => unknown) => {
  const converted = new Map<unknown, unknown>()
  return (value) => converted.get(value) ?? converted.set(value, inCelTypes(value)).get(value)
}

/** The tool that a condition of the form `tool == 'name' && …` is about. */
const onlyTool = (node: ASTNode): string | undefined => {
  if (node.op === "&&") return onlyTool(node.args[0]) ?? onlyTool(node.args[1])
  if (node.op !== "==") return undefined
  const [left, right] = node.args
  const isAboutTool = left.op === "id" && left.args === "tool" && right.op === "value"
  return isAboutTool && typeof right.args === "string" ? right.args : undefined
}

const compiler = <Subject extends { readonly tool: string | undefined }>(
  variables: Variables<Subject>,
  { isGuard }: { readonly isGuard: boolean }
) => {
  const meter = new Meter()
  const environment = makeEnvironment(meter)
  class Bindings {
    constructor(
      readonly subject: Subject,
      readonly convert: (value: unknown) => unknown = ifExact
    ) {}
  }
  for (const [name, [type, read]] of Object.entries(variables)) {
    environment.registerVariable(name, type)
    Object.defineProperty(Bindings.prototype, name, {
      get(this: Bindings) {
        return this.convert(read(this.subject))
      }
    })
  }

  const parse = (source: string): ParseResult => {
    if (source.length > maxLength) throw new Error(`A condition may have ${maxLength} characters at most`)
    const program = environment.parse(source)
    const { error, type } = program.check()
    if (error !== undefined) throw error
    if (type !== "bool" && type !== "dyn") throw new Error(`A condition must be true or false, and this is a ${type}`)
    if (isGuard) refuseLookalikes(program.ast)
    countLoops(program.ast, meter)
    return program
  }

  const evaluate = (source: string, program: ParseResult, bindings: Bindings): ReturnType<Condition<Subject>> => {
    try {
      meter.reset()
      const value: unknown = program(bindings)
      if (meter.isSpent) return tooCostly
      if (typeof value === "boolean") return value ? yes : no
      return Either.left(new ConditionFailed({ message: `${withoutStrings(source)} is neither true nor false.` }))
    } catch (error) {
      if (meter.isSpent) return tooCostly
      const mayHelp = (error as CelError).code === "unsupported_type" && bindings.convert === ifExact
      return mayHelp
        ? evaluate(source, program, new Bindings(bindings.subject, convertingOnce()))
        : failed(source, error as CelError)
    }
  }

  return (source: string): Either.Either<Condition<Subject>, InvalidCondition> =>
    Either.try({
      try: (): Condition<Subject> => {
        const program = parse(source)
        const tool = onlyTool(program.ast)
        return (subject) =>
          tool !== undefined && tool !== (subject.tool ?? "") ? no : evaluate(source, program, new Bindings(subject))
      },
      catch: (error) => invalid(source, Object.keys(variables), error as CelError)
    })
}

type Compile<Subject> = (source: string) => Either.Either<Condition<Subject>, InvalidCondition>

export const onMessage: Compile<Context> = compiler(ofMessage, { isGuard: true })
export const onEntry: Compile<Entry> = compiler(ofEntry, { isGuard: false })
