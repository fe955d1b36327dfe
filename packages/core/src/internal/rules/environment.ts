/** CEL as conditions speak it: `matches` on RE2, and arithmetic between JSON numbers and int literals. */
import { type ASTNode, Environment, EvaluationError, ParseError } from "@marcbachmann/cel-js"
import { messageOf } from "@signalbox/shared/Errors"
import { RE2JS } from "re2js"
import { Meter } from "./cost.js"

interface Checker {
  check(node: ASTNode, scope: unknown): unknown
  getType(name: string): unknown
}

interface Evaluator {
  run(node: ASTNode, scope: unknown): unknown
}

const maxComputedPattern = 1000
const charactersPerStep = 16
const stepsPerInstruction = 20

const writtenPattern = (node: ASTNode): RE2JS | undefined => {
  try {
    return node.op === "value" && typeof node.args === "string" ? RE2JS.compile(node.args) : undefined
  } catch (error) {
    throw new ParseError(messageOf(error), node)
  }
}

const computedPattern = (source: unknown, node: ASTNode): RE2JS => {
  try {
    if (typeof source === "string" && source.length <= maxComputedPattern) return RE2JS.compile(source)
  } catch {
    // RE2's own message would quote the pattern, which here is part of a message.
  }
  throw new EvaluationError(`it is not an RE2 pattern of at most ${maxComputedPattern} characters`, node)
}

/** A macro, so that a written pattern is compiled, and refused, with the condition. */
const matches = (subject: ASTNode, pattern: ASTNode, meter: Meter) => {
  const compiled = writtenPattern(pattern)
  return {
    async: false,
    typeCheck: (checker: Checker, _: unknown, scope: unknown) => {
      checker.check(subject, scope)
      checker.check(pattern, scope)
      return checker.getType("bool")
    },
    evaluate: (evaluator: Evaluator, _: unknown, scope: unknown) => {
      const text = evaluator.run(subject, scope)
      if (typeof text !== "string") throw new EvaluationError("matches() needs a string", subject)
      meter.spend(text.length / charactersPerStep)
      if (compiled !== undefined) return compiled.test(text)
      // A pattern from the message may be made so that each character takes every instruction.
      const computed = computedPattern(evaluator.run(pattern, scope), pattern)
      meter.spend(computed.programSize() * (stepsPerInstruction + text.length / charactersPerStep))
      return computed.test(text)
    }
  }
}

const arithmetic: Readonly<Record<string, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b
}

export const makeEnvironment = (meter: Meter = new Meter()): Environment => {
  const environment = new Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false })
    // The library's `string.matches` backtracks and cannot be replaced. A macro is found by name alone, whatever
    // receiver it declares, and comes first.
    .registerFunction("list.matches(ast): bool", ({ receiver, args }) => matches(receiver, args[0], meter))
    .registerFunction("matches(ast, ast): bool", ({ args }) => matches(args[0], args[1], meter))
  for (const [operator, apply] of Object.entries(arithmetic)) {
    for (const operands of [`double ${operator} int`, `int ${operator} double`]) {
      environment.registerOperator(`${operands}: double`, (a, b) => apply(Number(a), Number(b)))
    }
  }
  return environment
}
