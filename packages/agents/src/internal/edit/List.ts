/** Adds and removes items between brackets, in the layout that the text already has. */

export type Range = readonly [start: number, end: number]

export interface List {
  /** From its opening bracket to just past its closing one. */
  readonly range: Range
  readonly items: ReadonlyArray<Range>
  readonly comments: ReadonlyArray<Range>
}

export const splice = (text: string, [start, end]: Range, inserted = ""): string =>
  text.slice(0, start) + inserted + text.slice(end)

export const newlineOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n"

const isBreak = (character: string | undefined): boolean =>
  character === undefined || character === "\n" || character === "\r"

const lineStart = (text: string, offset: number): number => {
  let start = offset
  while (!isBreak(text[start - 1])) start--
  return start
}

export const lineEnd = (text: string, offset: number): number => {
  let end = offset
  while (!isBreak(text[end])) end++
  return end
}

export const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? ""

const startsLine = (text: string, offset: number): boolean => text.slice(lineStart(text, offset), offset).trim() === ""

/** Takes a range out, but for the comments in it. A line that is left blank goes too. */
export const cut = (text: string, [start, end]: Range, comments: ReadonlyArray<Range>): string => {
  const newline = newlineOf(text)
  const kept = comments.filter(([from, to]) => from >= start && to <= end).map((range) => text.slice(...range))
  const stop = lineEnd(text, end)
  const spaces = /^[ \t]*/.exec(text.slice(end, stop))?.[0].length ?? 0
  const endsLine = end + spaces === stop
  if (kept.length > 0) {
    const lines = [...kept, ...(endsLine ? [] : [""])]
    return splice(text, [start, end + spaces], lines.join(newline + indentAt(text, start)))
  }
  if (!endsLine || !startsLine(text, start)) return splice(text, [start, end + spaces])
  return splice(text, [lineStart(text, start), stop + (text.startsWith("\r\n", stop) ? 2 : 1)])
}

const commaAfter = (text: string, { range, items, comments }: List, index: number): number | undefined => {
  const end = items[index + 1]?.[0] ?? range[1]
  for (let at = items[index]?.[1] ?? end; at < end; at++) {
    if (text[at] === "," && !comments.some(([from, to]) => at >= from && at < to)) return at
  }
  return undefined
}

export const remove = (text: string, list: List, index: number): string => {
  const item = list.items[index]
  if (item === undefined) return text
  const own = commaAfter(text, list, index)
  if (own !== undefined) return cut(text, [item[0], own + 1], list.comments)
  const previous = commaAfter(text, list, index - 1)
  if (previous === undefined) return cut(text, item, list.comments)
  if (/^ *$/.test(text.slice(previous + 1, item[0])) && !list.comments.some(([at]) => at > previous && at < item[1])) {
    return splice(text, [previous, item[1]])
  }
  return splice(cut(text, item, list.comments), [previous, previous + 1])
}

export const prepend = (text: string, { range: [open], items: [first], comments }: List, item: string): string => {
  if (first === undefined) return splice(text, [open + 1, open + 1], item)
  // A comment above the first item stays with it.
  const at = comments.find(([from]) => from > open && from < first[0] && startsLine(text, from))?.[0] ?? first[0]
  return splice(text, [at, at], `${item},${startsLine(text, at) ? newlineOf(text) + indentAt(text, at) : " "}`)
}

/** `render` gets the indentation of the item's own line, or `undefined` where it shares a line. */
export const append = (text: string, list: List, step: string, render: (indent?: string) => string): string => {
  const [open, end] = list.range
  const last = list.items.at(-1)
  if (last !== undefined && !startsLine(text, end - 1)) {
    const indent = startsLine(text, last[0]) ? indentAt(text, last[0]) : undefined
    return splice(
      text,
      [last[1], last[1]],
      `,${indent === undefined ? " " : newlineOf(text) + indent}${render(indent)}`
    )
  }
  const outer = indentAt(text, open)
  const indent = last !== undefined && startsLine(text, last[0]) ? indentAt(text, last[0]) : outer + step
  const trailing = commaAfter(text, list, list.items.length - 1) === undefined ? "" : ","
  const at = text.slice(0, end - 1).trimEnd().length
  const line = newlineOf(text) + indent + render(indent) + trailing
  const added = startsLine(text, end - 1)
    ? splice(text, [lineEnd(text, at), lineEnd(text, at)], line)
    : splice(text, [at, end - 1], line + newlineOf(text) + outer)
  return last === undefined || trailing !== "" ? added : splice(added, [last[1], last[1]], ",")
}
