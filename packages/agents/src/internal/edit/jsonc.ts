import { randomUUID } from "node:crypto"
import * as Jsonc from "@signalbox/runtime/config/Jsonc"
import { isObject } from "@signalbox/shared/Json"
import * as Either from "effect/Either"
import { findNodeAtLocation, type Node, parseTree, visit } from "jsonc-parser"
import * as List from "./List.js"
import { isWithin, type Path, type Syntax } from "./Syntax.js"

const nodeAt = (text: string, path: Path): Node | undefined => {
  const tree = parseTree(text, [], { allowTrailingComma: true })
  return tree && findNodeAtLocation(tree, [...path])
}

const rangeOf = ({ offset, length }: Node): List.Range => [offset, offset + length]

const list = (text: string, path: Path): List.List => {
  const node = nodeAt(text, path)
  if (node === undefined) throw new Error(`${path.join(".")} is missing`)
  const comments: Array<List.Range> = []
  visit(text.slice(...rangeOf(node)), {
    onComment: (offset, length) => void comments.push([node.offset + offset, node.offset + offset + length])
  })
  return { range: rangeOf(node), items: (node.children ?? []).map(rangeOf), comments }
}

const inline = (value: unknown): string => {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`
  if (!isObject(value) || Object.keys(value).length === 0) return JSON.stringify(value)
  const members = Object.entries(value).map(([key, each]) => `${inline(key)}: ${inline(each)}`)
  return `{ ${members.join(", ")} }`
}

const stepOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "

/** One member to a line, as deep as `indent`. */
const render = (text: string, value: unknown, indent?: string): string => {
  if (indent === undefined || !isObject(value) || Object.keys(value).length === 0) return inline(value)
  const inner = indent + stepOf(text)
  const newline = List.newlineOf(text)
  const members = Object.entries(value).map(([key, each]) => `${inner}${inline(key)}: ${render(text, each, inner)}`)
  return ["{", members.join(`,${newline}`), `${indent}}`].join(newline)
}

const set = (text: string, path: Path, value: unknown): string => {
  if (nodeAt(text, []) === undefined) {
    const newline = List.newlineOf(text)
    return set(`${text}${/(^|[\r\n])$/.test(text) ? "" : newline}{}${newline}`, path, value)
  }
  const node = nodeAt(text, path)
  if (node !== undefined) return List.splice(text, rangeOf(node), inline(value))
  const member = (indent?: string) => `${inline(path.at(-1))}: ${render(text, value, indent)}`
  return List.append(text, list(text, path.slice(0, -1)), stepOf(text), member)
}

/** Adds an item to the array at `path`, after a comment. */
export const appendCommented = (text: string, path: Path, comment: string, item: unknown): string =>
  List.append(text, list(text, path), stepOf(text), (indent) =>
    indent === undefined
      ? `/* ${comment} */ ${inline(item)}`
      : `// ${comment}${List.newlineOf(text)}${indent}${render(text, item, indent)}`
  )

const WORTH_FOLDING = 256

/** The long values that lie on none of the paths, in the order of the text. */
const bystanders = (node: Node | undefined, at: Path, paths: ReadonlyArray<Path>): ReadonlyArray<Node> => {
  if (node === undefined || node.length < WORTH_FOLDING || paths.some((path) => isWithin(at, path))) return []
  if (!paths.some((path) => isWithin(path, at))) return [node]
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    bystanders(value, [...at, key?.value], paths)
  )
}

/** Every small edit parses the text anew, and Claude Code's file can hold megabytes of history. */
const narrow: Syntax["narrow"] = (text, paths, edit) => {
  const folded = bystanders(nodeAt(text, []), [], paths).map(rangeOf)
  const mark = `"${randomUUID()}"`
  const between = [0, ...folded.map(([, end]) => end)].map((start, index) => text.slice(start, folded[index]?.[0]))
  return edit(between.join(mark))
    .split(mark)
    .map((part, index) => part + text.slice(...(folded[index] ?? [0, 0])))
    .join("")
}

export const jsonc: Syntax = {
  parse: (text) =>
    Either.mapBoth(Jsonc.parse(text), {
      onLeft: ([first]) => first ?? { path: [], message: "Not valid JSON." },
      onRight: ({ value }) => (value === undefined ? {} : value)
    }),
  set,
  remove: (text, path) => {
    const parent = list(text, path.slice(0, -1))
    const start = nodeAt(text, path)?.parent?.offset
    return List.remove(
      text,
      parent,
      parent.items.findIndex(([at]) => at === start)
    )
  },
  list,
  inline,
  narrow
}
