/** Reads the lines that are indented under a name in YAML. */
import { matchAt } from "./literals.js"
import { matchesOf } from "./shapes.js"
import type { Span } from "./spans.js"

export interface Line extends Span {
  /** The value alone, without a dash, a key or quotes. */
  readonly value: string
  readonly form: "item" | "member" | "text"
}

/** A line may begin with a file's name, its number and a diff's mark. */
const nextLine = /\r?\n(?:(?:[\w./-]{1,200}[:-]| {0,9})\d{1,9}[\t→│|:-])?(?:[-+](?=[ -]))?( {0,200})([^\r\n]{0,9999})/y
const parts = /^(- )?(["']?[\w./-]{1,200}["']?:(?: +|$))?(["']?)(.*?)\3,?$/

const maxLines = 200

/** `name` is the offset of the name, and `end` that of its line's end. A block of text has no items or members. */
export const linesUnder = (text: string, name: number, end: number, isText: boolean): ReadonlyArray<Line> => {
  const indent = /( *(?:- )?)["']?$/.exec(text.slice(Math.max(0, name - 80), name))?.[1]?.length ?? 0
  const lines: Array<Line> = []
  for (let next = matchAt(nextLine, text, end); next; next = matchAt(nextLine, text, next.index + next[0].length)) {
    const [all, spaces = "", content = ""] = next
    const [, dash = "", key = "", quote = "", value = content] = (isText ? undefined : parts.exec(content)) ?? []
    if (spaces.length < indent + (dash === "" ? 1 : 0) || (!isText && lines.length === maxLines)) break
    const start = next.index + all.length - content.length + dash.length + key.length + quote.length
    const unkeyed = dash === "" ? "text" : "item"
    const form = key === "" ? unkeyed : "member"
    lines.push({ start, end: start + value.length, value, form })
  }
  return lines
}

const secretKind = /\bkind"?: ?"?Secret\b/
const dataKey = /\b(?:data|stringData)"?: ?\{?(?=\r?\n)/g
const compactData = /"(?:data|stringData)":\{[^{}]{0,99999}\}/g
const compactValue = /(?<=":")[^"]+/g

/** Every value in the data of a Kubernetes Secret is one, whatever its name. */
export const findManifestData = (text: string): ReadonlyArray<Span> => {
  if (!text.includes("Secret") || !secretKind.test(text)) return []
  const indented = matchesOf(dataKey, text).flatMap(({ 0: key, index }) =>
    linesUnder(text, index, index + key.length, false).filter(({ value }) => !/^[|>][-+]?$/.test(value))
  )
  const compact = matchesOf(compactData, text).flatMap(({ 0: data, index }) =>
    matchesOf(compactValue, data).map((value) => ({
      start: index + value.index,
      end: index + value.index + value[0].length
    }))
  )
  return [...indented, ...compact]
}
