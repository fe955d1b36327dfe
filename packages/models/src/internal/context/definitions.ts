/**
 * Finds what a file defines: functions, types, constants, test cases and headings. It goes by keywords and
 * indentation, which most languages share, so it needs no grammar and works on a file that does not parse.
 */

export interface Definition {
  /** An identifier; or the title of a heading or a test case. */
  readonly name: string
  /** Lines count from 1, and `end` is the last one of the body. */
  readonly line: number
  readonly end: number
  /** The definition that holds this one. */
  readonly parent: Definition | undefined
}

/** Longer lines are data. The limit also bounds the time that the patterns can take. */
const MAX_LINE_LENGTH = 240

const NAME = String.raw`[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*`
const MODIFIERS =
  String.raw`(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|abstract|` +
  `sealed|open|override|async|unsafe|const|extern|inline|suspend|data|case|partial|readonly|local|typedef) ){0,5}`
const KEYWORDS =
  String.raw`def|defp|defmacro|defmodule|cp?def|class|function ?\*?|fn|func|fun|interface|struct|enum(?: class)?|trait|type|` +
  `module|mod|namespace|object|record|protocol|extension|union|macro_rules!|sub|proc|message|service|# ?define`

/** `def f`, `pub struct S`, `func (r *T) F`, `impl<T> Display for S`. */
const BY_KEYWORD = new RegExp(
  String.raw`^${MODIFIERS}(?:(?:${KEYWORDS}) (?:\([^()]*\) |<[^<>]*> )?|impl(?:<.*?>)? (?:.* for )?)` +
    String.raw`(?:${NAME}(?:\.|::?))*(${NAME})[?!=]?(?:$|[(<:[;]|\s+(?:[^a-z\s]|(?:extends|implements|struct|interface|func|do|where)\b|\w+$))`
)
/** `const a =` or `LIMIT =`, at the margin. */
const BINDING = new RegExp(
  String.raw`^${MODIFIERS}(?:(?:const|let|var|val|static) (${NAME})(?= ?[=:;]|$| [^(=]+=)|(?:${NAME}\.)*(${NAME})(?:: [^=]+)? = )`
)
/** `const f = (a) =>` or `f: function`, at any depth. */
const FUNCTION_VALUE = new RegExp(
  String.raw`^${MODIFIERS}(?:(?:const|let|var) )?#?(${NAME})(?: =|:) (?:async )?(?:function\b|(?:<.*>)?\([^()]*\)(?:: [^=]+)? => ?[{(]?$)`
)
/** `static int f(`, `T::f(` and `f(`. It may also be a call, so what follows decides. */
const SIGNATURE = new RegExp(String.raw`^((?:[\w<>[\],.?:*&]+ +){0,8})[*&#]*(?:\w+::)*~?(${NAME})(?:<[^()]*>)?\(`)
const STATEMENT =
  /^(?:if|else|elif|for|foreach|while|switch|catch|return|throw|new|await|yield|match|case|when|with|go|defer|try|do|func|function|assert|raise|not|and|or|synchronized|using)\b/
const TEST_CASE =
  /^(?:RSpec\.|t\.)?(?:describe|context|it|test|suite|Run)(?:\.\w+)*[( ](?:(["'`])(.+?)\1|\{(.+?)\}).*(?:[{(]|\bdo)$/

const COMMENT = /^(?:\/[/*]|\*[ /]|\*$|#(?! ?define)|--)/
/** These lines belong to a definition although they are not indented: `): void {`, `{`, `where`, a label, `#if`. */
const CONTINUES = /^(?:[){#>]|\] ?[^;\s]|\} ?(?:[:,)=>].*)?[{(]$|where\b|rescue\b|ensure\b|\w+:$)/
const CLOSES = /^(?:[}\]]|end\b)/

const PAGE = /\.(?:md|mdx|markdown|rst|adoc|txt)$/i
const DATA = /\.(?:json[5cl]?|ya?ml|toml|xml|svg|html?|csv|tsv|lock|pot?|snap|map|log|diff|patch)$/i

const indentOf = (line: string): number => {
  let indent = 0
  while (line.charCodeAt(indent) === 32 || line.charCodeAt(indent) === 9) indent++
  return indent
}

/** Whether a body follows the parameters that open on this line. */
const hasBody = (lines: ReadonlyArray<string>, index: number): boolean => {
  let open = 0
  for (let at = index; at < Math.min(lines.length, index + 12); at++) {
    const line = (lines[at] ?? "").slice(0, MAX_LINE_LENGTH).trimEnd()
    for (let column = 0; column < line.length; column++) {
      if (line[column] === "(") open++
      else if (line[column] === ")") open--
    }
    if (open <= 0) return line.endsWith("{") || (!line.endsWith(";") && lines[at + 1]?.trim() === "{")
    if (line.endsWith("{")) return false
  }
  return false
}

const nameAt = (lines: ReadonlyArray<string>, index: number, text: string, indent: number): string | undefined => {
  const declared = BY_KEYWORD.exec(text)?.[1]
  if (declared !== undefined) return declared
  const bound = indent === 0 ? BINDING.exec(text) : null
  if (bound !== null) return bound[1] ?? bound[2]
  const test = TEST_CASE.exec(text)
  if (test !== null) return test[2] ?? test[3]
  if (!text.includes("(") || text.endsWith(";") || STATEMENT.test(text)) return undefined
  const value = FUNCTION_VALUE.exec(text)?.[1]
  if (value !== undefined) return value
  const name = SIGNATURE.exec(text)?.[2]
  return name !== undefined && hasBody(lines, index) ? name : undefined
}

type Open = { -readonly [Key in keyof Definition]: Definition[Key] } & { readonly level: number }

const inCode = (lines: ReadonlyArray<string>): Array<Definition> => {
  const found: Array<Definition> = []
  const open: Array<Open> = []
  let inString = false
  let last = 0
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string
    const indent = indentOf(line)
    if (indent === line.length) continue
    const text = line.slice(indent, indent + MAX_LINE_LENGTH).trimEnd()
    const isCode = !inString && !COMMENT.test(text)
    for (let at = line.indexOf('"""'); at >= 0; at = line.indexOf('"""', at + 3)) inString = !inString
    if (!isCode) continue
    for (let top = open.at(-1); top !== undefined && indent <= top.level; top = open.at(-1)) {
      if (indent === top.level && CONTINUES.test(text)) break
      top.end = indent === top.level && CLOSES.test(text) ? index + 1 : last
      open.pop()
    }
    last = index + 1
    const name = line.length - indent > MAX_LINE_LENGTH ? undefined : nameAt(lines, index, text, indent)
    if (name === undefined) continue
    const definition = { name, line: index + 1, end: index + 1, parent: open.at(-1), level: indent }
    found.push(definition)
    open.push(definition)
  }
  for (const definition of open) definition.end = last
  return found
}

const HEADING = /^(#{1,6}|={1,6}) +(\S.*)/
const UNDERLINE = /^([=\-~^*+#])\1{2,}$/

const inPage = (lines: ReadonlyArray<string>): Array<Definition> => {
  const found: Array<Definition> = []
  const open: Array<Open> = []
  // An underline's level is the order in which its character first appears.
  const underlines: Array<string> = []
  let inFence = false
  for (const [index, line] of lines.entries()) {
    if (line.startsWith("```")) inFence = !inFence
    if (inFence || line.length > MAX_LINE_LENGTH) continue
    const next = lines[index + 1] ?? ""
    const [, marks, title] = HEADING.exec(line) ?? []
    const isUnderlined = /^\S.*\p{L}/u.test(line) && next.length >= line.length && UNDERLINE.test(next)
    if (title === undefined && !isUnderlined) continue
    if (title === undefined && !underlines.includes(next.charAt(0))) underlines.push(next.charAt(0))
    const level = marks?.length ?? underlines.indexOf(next.charAt(0)) + 1
    for (let top = open.at(-1); top !== undefined && level <= top.level; top = open.at(-1)) {
      top.end = index
      open.pop()
    }
    const definition = { name: (title ?? line).trim(), line: index + 1, end: lines.length, parent: open.at(-1), level }
    found.push(definition)
    open.push(definition)
  }
  return found
}

/** In the order of their lines. The file's name tells pages and data from code. */
export const definitions = (fileName: string, lines: ReadonlyArray<string>): ReadonlyArray<Definition> => {
  if (DATA.test(fileName)) return []
  return PAGE.test(fileName) ? inPage(lines) : inCode(lines)
}
