/**
 * Bounds the work of one evaluation. It counts steps and not time, so a message gets the same answer on every machine.
 * Outside loops and patterns the work is linear in the message, and is not counted.
 */
import type { ASTNode } from "@marcbachmann/cel-js"
import { around, childrenOf } from "./nodes.js"

export const maxSteps = 2_000_000

const charactersPerStep = 32
const membersPerStep = 4
/** CEL goes on after an error in a loop, and making one is slow. */
const stepsPerError = 100

export class Meter {
  private left = maxSteps

  get isSpent(): boolean {
    return this.left < 0
  }

  reset(): void {
    this.left = maxSteps
  }

  spend(steps: number): void {
    this.left -= steps
    if (this.left < 0) throw new RangeError("The condition has no steps left")
  }
}

interface Size {
  /** A map's keys, all of which the library lists in order to learn its type. */
  readonly keys: number
  /** The steps that it takes to read all of it. */
  readonly whole: number
}

/** A smaller value is measured faster than it is looked up. */
const minRemembered = 4
const sizes = new WeakMap<object, Size>()

const sizeOf = (value: unknown): Size => {
  if (typeof value === "string" || value instanceof Uint8Array) {
    return { keys: 0, whole: value.length / charactersPerStep }
  }
  if (typeof value !== "object" || value === null) return { keys: 0, whole: 0 }
  const known = sizes.get(value)
  if (known !== undefined) return known
  const members: ReadonlyArray<unknown> = value instanceof Map ? [...value.values()] : Object.values(value)
  const own = members.length / membersPerStep
  const whole = members.reduce<number>((sum, member) => sum + sizeOf(member).whole, own)
  const size = { keys: Array.isArray(value) ? 0 : own, whole }
  if (whole > minRemembered) sizes.set(value, size)
  return size
}

const loops: ReadonlySet<string> = new Set(["all", "exists", "exists_one", "map", "filter"])

const isLoop = (node: ASTNode): node is Extract<ASTNode, { op: "rcall" }> =>
  node.op === "rcall" && loops.has(node.args[0])

/** Whether a node may read all of an operand, and not just pick from it or pass it on. */
const readsWhole = (node: ASTNode, operand: unknown): boolean => {
  if (node.op === "call" || node.op === "rcall") {
    return typeof operand === "string" || !(isLoop(node) || node.args[0] === "size")
  }
  if (node.op === "==" || node.op === "!=") return node.args.every(({ op }) => op !== "value")
  return /^(in|\+|[<>]=?)$/.test(node.op)
}

const count = (node: ASTNode, parent: ASTNode, meter: Meter): void =>
  around(node, (evaluate) => {
    let value: unknown
    try {
      value = evaluate()
    } catch (error) {
      meter.spend(stepsPerError)
      throw error
    }
    const { keys, whole } = sizeOf(value)
    meter.spend(1 + (whole > 1 && readsWhole(parent, value) ? whole : keys))
    return value
  })

/** `all` and `exists` go on after an error, so they are given the value that ends them. */
const endWhenSpent = (body: ASTNode, ending: boolean, meter: Meter): void =>
  around(body, (evaluate) => (meter.isSpent ? ending : evaluate()))

/** Makes the loops under `node` spend from the meter. Once it is spent, the evaluation's value means nothing. */
export const countLoops = (node: ASTNode, meter: Meter, isInLoop = false): void => {
  const body = isLoop(node) ? node.args[2].slice(1) : []
  for (const child of childrenOf(node)) {
    const isRepeated = isInLoop || body.includes(child)
    countLoops(child, meter, isRepeated)
    if (isRepeated) count(child, node, meter)
  }
  if (isLoop(node) && body[0] !== undefined && (node.args[0] === "all" || node.args[0] === "exists")) {
    endWhenSpent(body[0], node.args[0] === "exists", meter)
  }
}
