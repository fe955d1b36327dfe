import { isDeepStrictEqual } from "node:util"
import { isObject } from "@signalbox/shared/Json"
import * as Either from "effect/Either"
import { type AST, getStaticTOMLValue, ParseError, parseTOML, traverseNodes } from "toml-eslint-parser"
import * as List from "./List.js"
import { isWithin, type Path, type Syntax } from "./Syntax.js"

/** A place where pairs are written: the top of the file, a `[section]` or an inline table. */
interface Table {
  readonly path: Path
  readonly node: AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable
}

interface Pair {
  readonly path: Path
  readonly node: AST.TOMLKeyValue
  readonly table: Table
}

const read = (text: string) => parseTOML(text, { tomlVersion: "1.1" })

/** Outer tables and pairs come before those within them. */
const outline = (text: string) => {
  const { body, comments } = read(text)
  const tables: Array<Table> = []
  const pairs: Array<Pair> = []
  const enter = (table: Table) => {
    tables.push(table)
    for (const node of table.node.body) {
      if (node.type === "TOMLTable") {
        enter({ path: node.resolvedKey.map(String), node })
        continue
      }
      const path = [...table.path, ...node.key.keys.map((key) => (key.type === "TOMLBare" ? key.name : key.value))]
      pairs.push({ path, node, table })
      if (node.value.type === "TOMLInlineTable") enter({ path, node: node.value })
    }
  }
  enter({ path: [], node: body[0] })
  return { tables, pairs, comments: comments.map(({ range }) => range) }
}

const pairAt = (pairs: ReadonlyArray<Pair>, path: Path): Pair | undefined =>
  pairs.find((pair) => pair.path.length === path.length && isWithin(pair.path, path))

const listOf = (node: AST.TOMLArray | AST.TOMLInlineTable, comments: ReadonlyArray<List.Range>): List.List => ({
  range: node.range,
  items: (node.type === "TOMLArray" ? node.elements : node.body).map(({ range }) => range),
  comments
})

const keyOf = (path: Path): string => path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join(".")

const pairOf = (path: Path, value: unknown): string => `${keyOf(path)} = ${inline(value)}`

const pairsOf = (table: object): ReadonlyArray<string> => Object.entries(table).map(([key, v]) => pairOf([key], v))

const inline = (value: unknown): string => {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`
  return isObject(value) ? `{ ${pairsOf(value).join(", ")} }` : JSON.stringify(value)
}

const addSection = (text: string, path: Path, table: object): string => {
  const newline = List.newlineOf(text)
  const gap = text === "" ? "" : newline.repeat(text.endsWith("\n") ? 1 : 2)
  return text + gap + [`[${keyOf(path)}]`, ...pairsOf(table), ""].join(newline)
}

const set = (text: string, path: Path, value: unknown): string => {
  const { tables, pairs, comments } = outline(text)
  const written = pairAt(pairs, path)
  if (written !== undefined) return List.splice(text, written.node.value.range, inline(value))
  const table = tables
    .filter((each) => each.path.length < path.length && isWithin(path, each.path))
    .reduce((a, b) => (b.path.length > a.path.length ? b : a))
  const pair = pairOf(path.slice(table.path.length), value)
  if (table.node.type === "TOMLInlineTable") return List.append(text, listOf(table.node, comments), "  ", () => pair)
  // Each server is a section of its own, as Codex writes it.
  if (isObject(value) && path.length === 2) return addSection(text, path, value)
  if (isObject(value) && path.length === 1) {
    return Object.entries(value).reduce((edited, [key, each]) => set(edited, [...path, key], each), text)
  }
  const last = pairs.findLast((each) => each.table === table)
  if (last === undefined && table.path.length === 0) {
    // Before the first section and its comments, but after comments that head the file.
    const top = /^(?:#.*\r?\n)+\r?\n|^#:schema.*\r?\n/.exec(text)?.[0].length ?? 0
    return List.splice(text, [top, top], pair + List.newlineOf(text))
  }
  const [start, end] = (last?.node ?? table.node).range
  const at = List.lineEnd(text, end)
  return List.splice(text, [at, at], List.newlineOf(text) + List.indentAt(text, start) + pair)
}

/** TOML has four ways to quote a string. */
const setLike = (model: string): Syntax["set"] => {
  const { pairs } = outline(model)
  return (text, path, value) => {
    const edited = set(text, path, value)
    const [was, now] = [pairs, outline(edited).pairs].map((each) => pairAt(each, path)?.node.value)
    const isSame = was !== undefined && now !== undefined && isDeepStrictEqual(getStaticTOMLValue(was), value)
    return isSame ? List.splice(edited, now.range, model.slice(...was.range)) : edited
  }
}

const remove = (text: string, path: Path): string => {
  const { tables, pairs, comments } = outline(text)
  const pair = pairs.find((each) => isWithin(each.path, path))
  if (pair !== undefined) {
    const { node } = pair.table
    const shorter =
      node.type === "TOMLInlineTable"
        ? List.remove(text, listOf(node, comments), node.body.indexOf(pair.node))
        : List.cut(text, pair.node.range, comments)
    return remove(shorter, path)
  }
  const header = tables.find((each) => isWithin(each.path, path))?.node.range
  if (header === undefined) return text
  const shorter = List.cut(text, header, comments)
  // The blank line that set the section apart goes with it.
  const [above, below] = [shorter.slice(0, header[0]), shorter.slice(header[0])]
  return remove(/^(\r?\n|$)/.test(below) ? above.replace(/(?<=\n)\r?\n$/, "") + below : shorter, path)
}

/** `getStaticTOMLValue` would write what is under this key to the prototype of every object. */
const findProtoKey = (program: AST.TOMLProgram): AST.TOMLNode | undefined => {
  let found: AST.TOMLNode | undefined
  const enterNode = (node: AST.TOMLNode) => {
    if (node.type === "TOMLKey" && getStaticTOMLValue(node).includes("__proto__")) found ??= node
  }
  traverseNodes(program, { enterNode, leaveNode: () => {} })
  return found
}

const parse: Syntax["parse"] = (text) => {
  try {
    const program = read(text)
    const unsafe = findProtoKey(program)
    if (unsafe === undefined) return Either.right(getStaticTOMLValue(program))
    return Either.left({ path: [], offset: unsafe.range[0], message: "A key cannot be '__proto__'. Rename it." })
  } catch (error) {
    if (!(error instanceof ParseError)) return Either.left({ path: [], message: "Nested too deeply." })
    return Either.left({ path: [], offset: error.index, message: `Not valid TOML: ${error.message}.` })
  }
}

export const toml: Syntax = {
  parse,
  set,
  remove,
  list: (text, path) => {
    const { pairs, comments } = outline(text)
    const node = pairAt(pairs, path)?.node.value
    if (node?.type !== "TOMLArray") throw new Error(`${path.join(".")} is not a plain array`)
    return listOf(node, comments)
  },
  inline,
  like: (model) => ({ ...toml, set: setLike(model) })
}
