/** What commands print. Text from users, tools and models passes through `harmless` on its way to a terminal. */
import { printJson } from "@signalbox/shared/Json"
import { asEscapes } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"

// Control characters but tab and newline, and the marks that reorder text on screen.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNSAFE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g

/** Writes as `\uXXXX` whatever a terminal would obey instead of show. Newlines and tabs stay. */
export const harmless = (text: string): string => text.replaceAll("\r\n", "\n").replace(UNSAFE, asEscapes)

const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu

/** For what a person approves: also writes out what would show as nothing. Elsewhere that would take emoji apart. */
export const visible = (text: string): string => text.replace(INVISIBLE, asEscapes)

/** `harmless`, on one line. */
export const oneLine = (text: string): string => harmless(text).replace(/[\n\t]+/g, " ")

/** Waits for the write, because a pipe takes large output in parts and the process may exit next. */
const writeLine = (stream: NodeJS.WriteStream, text: string): Effect.Effect<void> =>
  Effect.async((resume) => {
    stream.write(`${text}\n`, () => resume(Effect.void))
  })

/** A line of the command's result, on stdout. */
export const print = (text: string): Effect.Effect<void> => writeLine(process.stdout, harmless(text))

/** A piece of the result, on stdout, without ending the line. */
export const write = (text: string): Effect.Effect<void> =>
  Effect.async((resume) => {
    process.stdout.write(harmless(text), () => resume(Effect.void))
  })

const STYLES = { plain: 0, bold: 1, dim: 2, red: 31, green: 32, yellow: 33 }

export type Styled = readonly [style: keyof typeof STYLES, text: string]

/** A line in parts, coloured only on a terminal that wants colour. */
export const printStyled = (...parts: ReadonlyArray<Styled>): Effect.Effect<void> =>
  Effect.suspend(() => {
    const coloured = process.stdout.isTTY && process.stdout.hasColors()
    const show = ([style, text]: Styled) =>
      coloured && style !== "plain" ? `\u001b[${STYLES[style]}m${harmless(text)}\u001b[0m` : harmless(text)
    return writeLine(process.stdout, parts.map(show).join(""))
  })

/** A remark or a report of progress, on stderr. */
export const note = (text: string): Effect.Effect<void> => writeLine(process.stderr, harmless(text))

/** The escapes that `print` adds are JSON's own, so the output parses back to the same value. */
export const json = (value: unknown): Effect.Effect<void> => print(printJson(value, 2))

export type Cell = string | number | boolean | null | undefined

/** Headings, in order, each with how to read its cell from a row. */
export type Columns<Row> = Readonly<Record<string, (row: Row) => Cell>>

/** A column of who made each row. Where nobody signs in, it would say nothing. */
export const principalColumn = <Row extends { readonly principal: string }>(rows: ReadonlyArray<Row>): Columns<Row> =>
  rows.every(({ principal }) => principal === "local") ? {} : { principal: (row) => row.principal }

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/

/** For a person: the local time of day, with the date in place of the seconds unless it is today. */
export const localTime = (date: Date, now: Date = new Date()): string => {
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString()
  return date.toDateString() === now.toDateString() ? local.slice(11, 19) : local.slice(0, 16).replace("T", " ")
}

/** A time as `--json` gives it. A table shortens it for a terminal. */
export const isoTime = <A extends number | null | undefined>(millis: A): string | Exclude<A, number> =>
  typeof millis === "number" ? new Date(millis).toISOString() : (millis as Exclude<A, number>)

const GAP = "  "
const NARROWEST = 12

/** Takes from the widest column until the table fits. The first column names its row, so it stays whole. */
const shrink = (natural: ReadonlyArray<number>, available: number): ReadonlyArray<number> => {
  const widths = natural.map((width, column) => (column === 0 ? width : Math.min(width, available)))
  while (widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) > available) {
    const widest = Math.max(...widths.slice(1))
    if (widest <= NARROWEST) break
    widths[widths.lastIndexOf(widest)] = widest - 1
  }
  return widths
}

/** Aligned columns under their headings, and where a `width` is given, cut to it and with times made short. */
export const renderTable = <Row>(
  rows: ReadonlyArray<Row>,
  columns: Columns<Row>,
  width: number = Number.POSITIVE_INFINITY
): string => {
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase())
  const isTime = (text: string) => Number.isFinite(width) && ISO_TIME.test(text) && !Number.isNaN(Date.parse(text))
  const show = (text: string) => (isTime(text) ? localTime(new Date(text)) : oneLine(text))
  const body = rows.map((row) => Object.values(columns).map((read) => show(String(read(row) ?? "-"))))
  const lines = [headings, ...body]
  const natural = headings.map((_, i) => lines.reduce((most, cells) => Math.max(most, cells[i]?.length ?? 0), 0))
  const widths = shrink(natural, width)
  const pad = (cell: string, size = 0) => (cell.length > size ? `${cell.slice(0, size - 1)}…` : cell.padEnd(size))
  const line = (cells: ReadonlyArray<string>) => cells.map((cell, i) => pad(cell, widths[i])).join(GAP)
  return lines.map((cells) => line(cells).trimEnd()).join("\n")
}

/** A table that fits the terminal; into a pipe nothing is cut. */
const table = <Row>(rows: ReadonlyArray<Row>, columns: Columns<Row>): Effect.Effect<void> =>
  Effect.suspend(() => print(renderTable(rows, columns, process.stdout.columns || undefined)))

/** A listing command's result: the rows as a JSON array, or a table, or the `empty` remark. */
export const list = <Row>(
  rows: ReadonlyArray<Row>,
  options: { readonly json: boolean; readonly columns: Columns<Row>; readonly empty: string }
): Effect.Effect<void> => {
  if (options.json) return json(rows)
  return rows.length === 0 ? note(options.empty) : table(rows, options.columns)
}
