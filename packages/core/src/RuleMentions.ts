/** The names that a condition looks for, so that one which names nothing can be pointed out. It loads CEL and RE2. */
import type { ASTNode } from "@marcbachmann/cel-js"
import { RE2JS } from "re2js"
import { makeEnvironment } from "./internal/rules/environment.js"

export interface Mention {
  readonly variable: string
  /** The text that the variable is compared with, or the pattern. */
  readonly text: string
  /** Whether the text is meant as a whole name. */
  readonly isWhole: boolean
  fits(name: string): boolean
}

const environment = makeEnvironment()

const tests = new Map<string, (name: string, text: string) => boolean>([
  ["==", (name, text) => name === text],
  ["startsWith", (name, text) => name.startsWith(text)],
  ["endsWith", (name, text) => name.endsWith(text)],
  ["contains", (name, text) => name.includes(text)],
  ["matches", (name, text) => RE2JS.compile(text).test(name)]
])

const mention = (how: string, subject: ASTNode, other: ASTNode | undefined): ReadonlyArray<Mention> => {
  const test = tests.get(how)
  const text = other?.op === "value" ? other.args : undefined
  if (test === undefined || subject.op !== "id" || typeof text !== "string" || text === "") return []
  return [{ variable: subject.args, text, isWhole: how === "==", fits: (name) => test(name, text) }]
}

const at = (node: ASTNode): ReadonlyArray<Mention> => {
  if (node.op === "rcall") return mention(node.args[0], node.args[1], node.args[2][0])
  if (node.op !== "==" && node.op !== "!=" && node.op !== "in") return []
  const [left, right] = node.args
  if (node.op !== "in") return [...mention("==", left, right), ...mention("==", right, left)]
  return right.op === "list" ? right.args.flatMap((item) => mention("==", left, item)) : []
}

const isNode = (part: unknown): part is ASTNode => typeof part === "object" && part !== null && "op" in part

const within = (node: ASTNode): ReadonlyArray<Mention> => [
  ...at(node),
  ...([node.args].flat(2) as ReadonlyArray<unknown>).filter(isNode).flatMap(within)
]

/** Where a variable meets a literal: in `==`, `!=`, `in […]` and the methods of strings. The condition must compile. */
export const mentionsIn = (condition: string): ReadonlyArray<Mention> => within(environment.parse(condition).ast)
