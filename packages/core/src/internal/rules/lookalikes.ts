/**
 * To CEL, `"True"` is not `true` and `"5"` is not `5`, but to many servers they are. A comparison with such a value has
 * no answer that can be trusted, so it fails, which refuses the message.
 */
import { type ASTNode, EvaluationError } from "@marcbachmann/cel-js"
import { around, childrenOf } from "./nodes.js"

/** No server reads these, so they are compared as CEL has it. */
const notSent: ReadonlySet<string> = new Set(["result", "error", "claims", "annotations"])

const booleanWords = /^\s*(true|false|t|f|yes|no|y|n|on|off|1|0)\s*$/i

const typeOf = (value: unknown): string => {
  if (Array.isArray(value)) return "list"
  return typeof value === "bigint" ? "number" : typeof value
}

/** JavaScript and query strings take a list of one for its member. */
const unwrapped = (value: unknown): unknown =>
  Array.isArray(value) && value.length === 1 ? unwrapped(value[0]) : value

const passesFor = (given: unknown, literal: unknown): boolean => {
  const value = unwrapped(given)
  const type = typeOf(value)
  if (type !== "string" && type !== "number" && type !== "boolean") return false
  switch (typeOf(literal)) {
    case "boolean":
      return type !== "string" || booleanWords.test(String(value))
    case "number":
      return String(value).trim() !== "" && Number(value) === Number(literal)
    case "string":
      return String(value) === literal
    default:
      return false
  }
}

const literalsIn = (node: ASTNode): ReadonlyArray<unknown> => (node.op === "value" ? [node.args] : [])

const rootOf = (node: ASTNode | undefined): string | undefined =>
  node === undefined || node.op === "id" ? node?.args : rootOf(childrenOf(node)[0])

const guard = (operand: ASTNode, literals: ReadonlyArray<unknown>): void => {
  const root = rootOf(operand)
  if (literals.length === 0 || root === undefined || notSent.has(root)) return
  const types = new Set(literals.map(typeOf))
  around(operand, (evaluate) => {
    const value = evaluate()
    const type = typeOf(value)
    if (types.size === 1 && types.has(type)) return value
    // A list may name both forms, as in `args.force in [true, 'true']`.
    if (literals.some((literal) => typeOf(literal) === type && passesFor(value, literal))) return value
    const meant = literals.find((literal) => typeOf(literal) !== type && passesFor(value, literal))
    if (meant === undefined) return value
    const wanted = typeOf(meant)
    throw new EvaluationError(`it is a ${type} that a server could take for a ${wanted}. Send a ${wanted}`, operand)
  })
}

/** Guards each comparison with a literal under `node`. */
export const refuseLookalikes = (node: ASTNode): void => {
  childrenOf(node).forEach(refuseLookalikes)
  if (node.op === "==" || node.op === "!=") {
    guard(node.args[0], literalsIn(node.args[1]))
    guard(node.args[1], literalsIn(node.args[0]))
  } else if (node.op === "in" && node.args[1].op === "list") {
    guard(node.args[0], node.args[1].args.flatMap(literalsIn))
  }
}
