/** Splits a diff into the parts that each change one file. It reads git's format and the unified one, in any text. */
import { stripVTControlCharacters } from "node:util"

export interface Section {
  /** The file's names before and after, as written. Empty for the text around the changes. */
  readonly names: ReadonlyArray<string>
  readonly lines: ReadonlyArray<string>
}

/** Cheap enough to ask of every file. */
export const mayBeDiff = (text: string): boolean => text.includes("+++ ") || text.includes("diff --")

const GIT_HEADER = /^diff --(git|cc|combined) (.+)/
const NAMING = /^(?:---|\+\+\+|(?:rename|copy) (?:from|to)) ([^\t]+)/
const IN_HUNK = /^(?:[ +\-@\\]|$)/
const NEXT_COMMIT = /^(?:commit|From) [0-9a-f]{7}/
/** A fence in Markdown, or a template in code. */
const OPENS_QUOTATION = /^```|(?:^|[ (])`\\?$/

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t" }

/** Git quotes a name that has unusual characters, and writes its bytes in octal. */
const unquoted = (name: string): string =>
  !/^".*"$/.test(name)
    ? name
    : name
        .slice(1, -1)
        .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal: string | undefined, letter: string) =>
          octal === undefined
            ? (ESCAPES[letter] ?? letter)
            : Buffer.from((octal.match(/\d+/g) ?? []).map((byte) => Number.parseInt(byte, 8))).toString()
        )

/** Names may hold spaces, but where no later line gives them they are the same name twice. */
const namesInHeader = (line: string): Array<string> => {
  const [, kind, rest = ""] = GIT_HEADER.exec(line) ?? []
  return kind === undefined ? [] : [kind === "git" ? rest.slice(Math.ceil(rest.length / 2)) : rest]
}

const namesIn = (head: ReadonlyArray<string>): Array<string> => {
  const stated = head.flatMap((line) => NAMING.exec(line)?.[1] ?? [])
  return (stated.length > 0 ? stated : namesInHeader(head[0] ?? ""))
    .map((name) => unquoted(name.trimEnd()))
    .filter((name) => name !== "/dev/null")
}

/**
 * The sections' lines, joined, are the text. Counts in hunk headers are not trusted: people cut and edit diffs, and a
 * section that runs long is the safer mistake. Git's may hold any line, as with `--word-diff` or `--binary`.
 */
export const sections = (text: string): Array<Section> => {
  const lines = text.split("\n")
  const plain = text.includes("\u001b") ? lines.map(stripVTControlCharacters) : lines
  const at = (index: number) => plain[index] ?? ""
  const isGit = (index: number) => GIT_HEADER.test(at(index))
  const isHunk = (index: number) => at(index).startsWith("@@")
  const isPair = (index: number) =>
    at(index).startsWith("--- ") && at(index + 1).startsWith("+++ ") && isHunk(index + 2)
  const opens = (index: number) => isGit(index) || isPair(index)
  // Elsewhere a line that begins with a backtick is a file's own, as `--word-diff` writes it.
  const first = plain.findIndex((_, index) => opens(index))
  const isQuoted = plain.some((line, index) => index < first && OPENS_QUOTATION.test(line))
  const endsGit = (index: number) =>
    opens(index) || NEXT_COMMIT.test(at(index)) || (isQuoted && at(index).startsWith("`"))
  const firstAfter = (start: number, holds: (index: number) => boolean): number => {
    let index = start + 1
    while (index < lines.length && !holds(index)) index++
    return index
  }
  /** Where the header ends, and where the section does. */
  const boundsOf = (start: number): readonly [number, number] => {
    if (isPair(start)) return [start + 2, firstAfter(start, (index) => opens(index) || !IN_HUNK.test(at(index)))]
    if (!isGit(start)) return [start, firstAfter(start, opens)]
    const stop = firstAfter(start, (index) => endsGit(index) || isHunk(index))
    const head = isPair(stop) ? stop + 2 : stop
    return [head, firstAfter(head - 1, endsGit)]
  }
  const found: Array<Section> = []
  for (let start = 0; start < lines.length; ) {
    const [head, end] = boundsOf(start)
    found.push({ names: namesIn(plain.slice(start, head)), lines: lines.slice(start, end) })
    start = end
  }
  return found
}
