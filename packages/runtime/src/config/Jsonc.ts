/** JSON with comments and trailing commas, read strictly enough that nothing is lost unnoticed. */
import { setNumber } from "@signalbox/shared/Json"
import * as Either from "effect/Either"
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode
} from "jsonc-parser"
import type { KeyPath, Problem } from "./Problem.js"

const MAX_DEPTH = 64

export interface Document {
  /** `undefined` when the text holds only blanks and comments. */
  readonly value: unknown
  /** Where a key is written or, for one that is missing, where its nearest parent is. */
  readonly offsetOf: (path: KeyPath) => number | undefined
}

const SYNTAX: Readonly<Record<string, string>> = {
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  ColonExpected: "a colon is missing after the key",
  CommaExpected: "a comma is missing before this",
  EndOfFileExpected: "text follows the end of the JSON; wrap all of it in one pair of braces",
  InvalidCharacter: "a string holds a raw tab or control character; write \\t",
  InvalidEscapeCharacter: "a string holds an unknown escape; in a Windows path write \\\\ or /",
  InvalidUnicode: "a string holds a broken \\u escape; in a Windows path write \\\\ or /",
  InvalidNumberFormat: "this is not a number",
  InvalidSymbol:
    'unexpected text, such as NaN or a ``` fence; keys and strings need straight double quotes ("), and comments start with //',
  PropertyNameExpected: "a key in double quotes is expected",
  UnexpectedEndOfComment: "a comment is never closed",
  UnexpectedEndOfString: "a string is not closed on its line",
  ValueExpected: "a value is missing"
}

const syntaxProblem = ({ error, offset }: ParseError): Problem => ({
  path: [],
  offset,
  message: `Not valid JSON: ${SYNTAX[printParseErrorCode(error)] ?? "unexpected text"}.`
})

/**
 * One pass before the parser, which recurses: finds nesting that would overflow its stack, and writes the no-break
 * spaces that come with text pasted from a web page as plain ones, outside strings only.
 */
const prepare = (text: string): Either.Either<string, Problem> => {
  const scanner = createScanner(text)
  const parts: Array<string> = []
  let depth = 0
  while (scanner.getPosition() < text.length) {
    const offset = scanner.getPosition()
    scanner.scan()
    const token = text.slice(offset, scanner.getPosition())
    if (token === "{" || token === "[") depth++
    if (token === "}" || token === "]") depth = Math.max(0, depth - 1)
    if (depth > MAX_DEPTH) return Either.left({ path: [], offset, message: `Nested deeper than ${MAX_DEPTH} levels.` })
    parts.push(token.startsWith('"') ? token : token.replace(/[\u00a0\u2000-\u200b\u202f\u3000\ufeff]/g, " "))
  }
  return Either.right(parts.join(""))
}

/** The parser's own value of a number is rounded, so each is read again from the text. */
const withLiterals = (holder: object, members: Iterable<readonly [string | number, Node]>, text: string): object => {
  for (const [key, { type, offset, length }] of members) {
    if (type === "number") setNumber(holder, key, text.slice(offset, offset + length))
  }
  return holder
}

const toValue = (text: string, node: Node, path: KeyPath, problems: Array<Problem>): unknown => {
  const children = node.children ?? []
  if (node.type === "array") {
    const items = children.map((child, index) => toValue(text, child, [...path, index], problems))
    return withLiterals(items, children.entries(), text)
  }
  if (node.type !== "object") return node.value
  const members = new Map<string, Node>()
  const entries = new Map<string, unknown>()
  for (const property of children) {
    const [key, value] = property.children ?? []
    if (key === undefined || value === undefined) continue
    const at = [...path, key.value]
    if (entries.has(key.value)) {
      problems.push({ path: at, offset: key.offset, message: "is written twice; merge the two, or one would be lost." })
    }
    members.set(key.value, value)
    entries.set(key.value, toValue(text, value, at, problems))
  }
  return withLiterals(Object.fromEntries(entries), members, text)
}

const offsetIn = (tree: Node, path: KeyPath): number => {
  const node = findNodeAtLocation(tree, [...path])
  if (node === undefined) return offsetIn(tree, path.slice(0, -1))
  return node.parent?.type === "property" ? node.parent.offset : node.offset
}

export const parse = (text: string): Either.Either<Document, ReadonlyArray<Problem>> => {
  const prepared = prepare(text)
  if (Either.isLeft(prepared)) return Either.left([prepared.left])
  const errors: Array<ParseError> = []
  const tree = parseTree(prepared.right, errors, { allowTrailingComma: true, allowEmptyContent: true })
  // Later syntax errors are mostly echoes of the first.
  if (errors[0] !== undefined) return Either.left([syntaxProblem(errors[0])])
  if (tree === undefined) return Either.right({ value: undefined, offsetOf: () => undefined })
  const problems: Array<Problem> = []
  const value = toValue(prepared.right, tree, [], problems)
  return problems.length > 0 ? Either.left(problems) : Either.right({ value, offsetOf: (path) => offsetIn(tree, path) })
}
