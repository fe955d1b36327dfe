/** Finds the cells under a heading such as `password`, in the tables of database clients, Markdown, CSV and TSV. */
import { matchAt } from "./literals.js"
import { type Kind, kindOf, matchesOf } from "./shapes.js"
import type { Span } from "./spans.js"
import { isCode, isPlain, isProse, isSecretLiteral } from "./values.js"

const anyHeading = /(?:passw(?:or)?d|secret|token|_?key)(?:_hash)?"? {0,80}(?:[|│,;\t]|\r?\n)/gi
const maxLine = 9999
const lineStart = /(?<=(?:^|\n)([^\n]{0,1000}))/y
const restOfLine = /[^\r\n]{0,9999}/y
const nextLine = /\r?\n([^\r\n]{1,9999})/y
const ruler = /^[-+|:= │─┼├┤└┴┘]+$/
const heading = /^(?:[A-Za-z_(][\w .()-]{0,40})?$/

interface Cell extends Span {
  readonly text: string
}

const cellPatterns: Readonly<Record<string, RegExp>> = {
  "|": /(?<=^|\|)( *)([^|]*)/g,
  "│": /(?<=^|│)( *)([^│]*)/g,
  "\t": /(?<=^|\t)( *)([^\t]*)/g,
  ",": /(?<=^|,)()("(?:[^"]|"")*"|[^,]*)/g,
  ";": /(?<=^|;)()("(?:[^"]|"")*"|[^;]*)/g
}

const cellsOf = (line: string, offset: number, pattern: RegExp): ReadonlyArray<Cell> =>
  Array.from(line.matchAll(pattern), ({ 1: padding = "", 2: written = "", index }) => {
    const trimmed = written.trimEnd()
    const quotes = /^(["']).*\1$/.test(trimmed) ? 1 : 0
    const text = trimmed.slice(quotes, trimmed.length - quotes)
    const start = offset + index + padding.length + quotes
    return { text, start, end: start + text.length }
  })

const isSecretCell = (kind: Kind | undefined, { text }: Cell): boolean =>
  kind !== undefined &&
  (kind === "password" || (kind === "token" && !isPlain(text))) &&
  isSecretLiteral(kind, text) &&
  !isProse(text) &&
  !isCode(text)

/** The secrets in the rows after a line, and where those rows end. */
const readTable = (text: string, line: string, offset: number): { spans: ReadonlyArray<Span>; end: number } => {
  const spans: Array<Span> = []
  let end = offset + line.length
  const pattern = Object.entries(cellPatterns).find(([divider]) => line.includes(divider))?.[1]
  if (pattern === undefined || line.length >= maxLine || /[,;](?: |$)/.test(line)) return { spans, end }
  const headings = cellsOf(line, offset, pattern)
  const kinds = headings.map((cell) => (cell.text.includes(" ") ? undefined : kindOf(cell.text)))
  // psql's expanded display has one name and one value on each line.
  const [, value] = headings
  if (headings.length === 2 && / \| /.test(line) && value && !isPlain(value.text) && isSecretCell(kinds[0], value)) {
    return { spans: [value], end }
  }
  if (!headings.every((cell) => heading.test(cell.text)) || /^\s*\d*\t/.test(line)) return { spans, end }
  if (!kinds.some((kind) => kind === "password" || kind === "token")) return { spans, end }
  const isRuled = ruler.test(matchAt(nextLine, text, end)?.[1] ?? "")
  if (line.includes(" | ") && !isRuled) return { spans, end }
  for (let next = matchAt(nextLine, text, end); next; next = matchAt(nextLine, text, end)) {
    const [all, row = ""] = next
    const cells = ruler.test(row) ? [] : cellsOf(row, end + all.length - row.length, pattern)
    if (cells.length > 0 && cells.length !== headings.length) break
    spans.push(...cells.filter((cell, index) => isSecretCell(kinds[index], cell)))
    end += all.length
  }
  return { spans, end }
}

export const findColumns = (text: string): ReadonlyArray<Span> => {
  let read = 0
  return matchesOf(anyHeading, text).flatMap(({ index }) => {
    if (index < read) return []
    const [before, after] = [matchAt(lineStart, text, index)?.[1], matchAt(restOfLine, text, index)?.[0] ?? ""]
    read = index + after.length
    if (before === undefined) return []
    const { spans, end } = readTable(text, before + after, index - before.length)
    read = end
    return spans
  })
}
