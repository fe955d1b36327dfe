/** Finds values by the names before them, in JSON, YAML, TOML, INI, XML, headers, queries, commands and logs. */
import { closingQuote, matchAt, readBrackets } from "./literals.js"
import { isSecretHeader, type Kind, kindOf, stems } from "./shapes.js"
import type { Span } from "./spans.js"
import { isCode, isPlain, isProse, isSecretLiteral, isVariable } from "./values.js"

/** A name that sounds secret, and where its value begins. */
interface Label {
  readonly name: string
  readonly kind: Kind
  readonly start: number
  /** The offset of the quote that closes the name, if it has quotes. */
  readonly quoteAt: number | undefined
  readonly separator: string
  readonly valueAt: number
}

/** The search goes on from `end`, so that no text is read twice. */
interface Reading {
  readonly spans: ReadonlyArray<Span>
  readonly end: number
}

const nothing = (end: number): Reading => ({ spans: [], end })
const spanning = (start: number, end: number, isClosed = false): Reading => ({ spans: [{ start, end, isClosed }], end })

const nameEnding = new RegExp(String.raw`(?:${stems})[\w-]{0,40}(?=["'\]>:=|, \t\r\n*])`, "gi")
const nameStart = /(?<=([\w.-]{0,60}))/y

/** What may stand before a line's own text: a file's name, a line's number, a diff's mark, a comment's, a dash. */
const margin = String.raw`(?:[\w./-]{1,200}[:-](?=\d{1,9}[:-]|\S))?(?: {0,9}\d{1,9}(?:[\t→│:-]| ?\|))?[-+<>#* ]?`
const beforeLine = new RegExp(String.raw`(?<=(?:^|[\n"])${margin}[ \t]{0,80}(?:- |export |ENV )?)`, "y")
const indentedLine = /\r?\n(?:(?:[\w./-]{1,200}[:-]| {0,9})\d{1,9}[\t→│|:-])?([-+]?(?= ))?( {0,200})([^\r\n]{0,9999})/y

const separators = new RegExp(
  [
    // A name and a value as two members or attributes, as Kubernetes and HAR files have them.
    String.raw`["']?,?[ \t\r]{0,9}(?:\n(?:[\w./-]{1,200}[:-])?[^\n"'A-Za-z]{0,80})?["']?\b[Vv]alue["']? ?[:=] ?`,
    // A typed declaration.
    ": ?(?:string|String|str|&str) = ",
    String.raw`["']\s{0,80}:\s{0,80}(?=["'[{])`,
    String.raw`["']?\]?(?:\*\*)?[ \t]{0,40}(?:=>|:=|\?=|=(?![=~])|:(?![:/]))(?:\*\*(?= ))?[ \t]{0,40}`,
    `["'], ?(?=["'])`,
    ">",
    " "
  ].join("|"),
  "y"
)

const labelAt = (text: string, ending: RegExpExecArray): Label | undefined => {
  const end = ending.index + ending[0].length
  const separator = matchAt(separators, text, end)?.[0]
  if (separator === undefined) return undefined
  const written = (matchAt(nameStart, text, ending.index)?.[1] ?? "") + ending[0]
  const isFlag = /^--?[a-z]/.test(written)
  const name = written.replace(/^-+/, "")
  const start = end - name.length
  const before = text.charAt(end - written.length - 1)
  if (separator === " " && !written.startsWith("--")) return undefined
  if (separator === ">" && before !== "<" && before !== ":") return undefined
  const isItem = /^["'], ?$/.test(separator)
  if (isItem && !isFlag && !isSecretHeader(name)) return undefined
  // A path or an ARN that ends in such a word, as in `src/token:12:` and `"node_modules/cookie":`.
  if (before === "/" && !separator.includes("=")) return undefined
  if (/[:"']/.test(before) && separator === ":" && /\S/.test(text.charAt(end + 1))) return undefined
  // The `n` of an escaped line end is no part of the name, which is read when that is off.
  if (before === "\\" && name.startsWith("n")) return undefined
  const kind = kindOf(name)
  const isQuoted = /["']/.test(before) && separator.startsWith(before) && !isItem
  // A random value under a plain `key` or `signature` is an id, except in a URL or a variable.
  if (kind === "key" && !/[?&]/.test(before) && !/^[A-Z\d]+_[A-Z\d_]+$/.test(name)) return undefined
  return kind && { name, kind, start, separator, quoteAt: isQuoted ? end : undefined, valueAt: end + separator.length }
}

const scheme = /(?:Bearer|Basic|Token|Digest|ApiKey|Bot|Negotiate|AWS4-HMAC-SHA256) +/iy

/** The word before a header's secret stays. */
const afterScheme = (text: string, at: number): number => at + (matchAt(scheme, text, at)?.[0].length ?? 0)

/** The quote after `"Password:` closes a string, and what follows it is code. */
const continuesCode = /^\s*(?:[,:]\s*(?:["'`[{\d]|$)|[,+%.] |[)\]}]+(?:[,;\s.]|$)|[;>]|\/>)/

const inQuotes = (text: string, opening: number, { name, kind, quoteAt }: Label): Reading => {
  const triple = text.charAt(opening).repeat(3)
  const tripleEnd = text.startsWith(triple, opening) ? text.slice(opening + 3, opening + 9999).indexOf(triple) : -1
  if (tripleEnd > 0) return spanning(opening + 3, opening + 3 + tripleEnd, true)
  const isData = quoteAt !== undefined
  if (!isData && continuesCode.test(text.slice(opening + 1, opening + 20))) return nothing(opening)
  const end = closingQuote(text, opening)
  const start = afterScheme(text, opening + 1)
  const value = text.slice(start, end)
  const isClosed = text[end] === text[opening]
  const isCredential = start > opening + 1 || (!isPlain(value) && /^[\w+/.~:|%-]{6}|^[\w.-]+=/.test(value))
  const isSetting = !isData && (kind === "password" ? value.length < 2 || value === name.toUpperCase() : !isCredential)
  if (isSetting || !isSecretLiteral(kind, value) || (!isClosed && !isData && /\s/.test(value))) return nothing(end)
  return spanning(start, end, isClosed)
}

/** A JSON Schema or a lock file describes a thing called `password`, and holds none. */
const description =
  /\{[^{}]{0,400}?["'](?:type["']: ?(?:\[|["'](?:string|object|array|integer|number|boolean|null))|(?:\$ref|description|version|anyOf|oneOf|allOf|properties)["']:)/y

const inBrackets = (text: string, { kind, quoteAt, valueAt }: Label): Reading => {
  const isList = text[valueAt] === "["
  const isData = quoteAt !== undefined && matchAt(description, text, valueAt) === undefined
  const isListOfTuples = /^\[\s*\(/.test(text.slice(valueAt, valueAt + 80))
  const isListOfStrings = isList && /^\[\s*["']/.test(text.slice(valueAt, valueAt + 80))
  if (isListOfTuples || (!isData && !isListOfStrings)) return nothing(valueAt)
  const { end, strings, numbers } = readBrackets(text, valueAt)
  const secrets = strings.filter((span) => isSecretLiteral(kind, text.slice(span.start, span.end)))
  return { spans: [...secrets, ...(isData ? numbers.map((span) => ({ ...span, quoteAt })) : [])], end }
}

/** YAML's block of text, or its list, under a name. */
const inBlock = (text: string, { kind, start, valueAt }: Label): Reading => {
  const header = matchAt(/(?:[|>][-+\d]{0,2})?(?=\r?\n)/y, text, valueAt)?.[0] ?? ""
  const indent = / *$/.exec(text.slice(Math.max(0, start - 80), start))?.[0].length ?? 0
  const spans: Array<Span> = []
  let end = valueAt + header.length
  for (let line = matchAt(indentedLine, text, end); line; line = matchAt(indentedLine, text, end)) {
    const [all, , spaces = "", content = ""] = line
    const item = /^- (?![\w-]+:(?: |$))(["']?)(.*)\1$/.exec(content)
    if (header === "" ? item === null || spaces.length < indent : spaces.length <= indent) break
    end += all.length
    const [quote = "", value = ""] = header === "" ? (item?.slice(1) ?? []) : ["", content]
    const isName = header === "" && /^[a-z_-]+$/.test(value)
    if (!isName && isSecretLiteral(kind, value)) {
      spans.push({ start: end - quote.length - value.length, end: end - quote.length })
    }
  }
  return { spans, end }
}

/** An escaped line end, or a quote that closes the string which the value is in. */
const stringEnd = String.raw`\\{1,99}[nr]|\\{0,99}["'\x60](?![^\s,;:)\]}\\])`
const until = (stop: string): RegExp => new RegExp(`(?:(?!${stringEnd}|${stop})[^\\r\\n]){0,9999}`, "y")

const restOfLine = until(String.raw` {1,40}#|[ \t]{1,40}(?:[\r\n]|$)`)
const restOfHeader = until(String.raw`\](?:[ \]]|$)|[ \t]{1,40}(?:[\r\n]|$)`)
const restOfWord = until(String.raw`\s|[;&,][\w .-]{1,40}=|[;,)\]}]{1,9}:?(?:[\s"'\\]|$)`)
const restOfParameter = until(String.raw`[\s&#<>"']|\\{1,99}u0026|[)\]](?:\s|$)`)
const restOfElement = /[^<\r\n]{0,9999}(?=<\/)/y

const read = (rest: RegExp, text: string, at: number): string => matchAt(rest, text, at)?.[0] ?? ""

const inHeader = (text: string, { kind, valueAt }: Label): Reading => {
  const opening = valueAt + (text[valueAt] === "[" ? 1 : 0)
  const start = afterScheme(text, opening)
  const hasPairs = matchAt(/[\w.-]{1,100}=[^=>\s]/y, text, start) !== undefined
  const value = read(hasPairs ? restOfHeader : restOfWord, text, start)
  const isSecret = hasPairs || (!isCode(value) && (start > opening || !isPlain(value)))
  const end = start + value.length
  return isSecret && isSecretLiteral(kind, value) ? spanning(start, end) : nothing(end)
}

/** A line of YAML, INI or a .env file, whose value may have spaces. In code, a comma or a semicolon would follow. */
const onOwnLine = (text: string, { kind, name, separator, valueAt }: Label): Reading | undefined => {
  const value = read(restOfLine, text, valueAt)
  const [first = "", ...others] = value.split(" ")
  const isExported = separator === "=" && !/[,;(]$/.test(value)
  const end = valueAt + value.length
  if (isExported && others.length === 0 && /^[A-Z\d_]+$/.test(name) && kind !== "vague") {
    return isSecretLiteral(kind, value) && !/^(?:true|false)$/i.test(value) ? spanning(valueAt, end) : nothing(end)
  }
  const isOneValue = others.length === 0 || (kind === "password" && /^[\p{L}\d !'-]+$/u.test(value) && !isProse(value))
  if (!isOneValue || /[,;]$|[;&]\w+=/.test(value) || (separator === "=" && others.length > 0)) return undefined
  const isSetting = kind !== "password" && isPlain(value)
  const isProgram =
    isCode(first) || (separator.endsWith("= ") && (isVariable(value, name) || /^(?:self|this|exports)\./.test(name)))
  return isSetting || isProgram || !isSecretLiteral(kind, value) ? nothing(valueAt) : spanning(valueAt, end)
}

/** In the middle of a line, a plain word counts only where no sentence or program would have it. */
const inLine = (text: string, { name, kind, start, quoteAt, separator, valueAt }: Label): Reading => {
  const value = read(restOfWord, text, valueAt)
  const end = valueAt + value.length
  if (quoteAt !== undefined || isCode(value) || /^-|^\{/.test(value) || !isSecretLiteral(kind, value)) {
    // A call's arguments may have names of their own.
    return nothing(valueAt + value.search(/[([{]|$/))
  }
  const isArgument = /[,)]/.test(text.charAt(end)) || (text.endsWith(", ", start) && isVariable(value, name))
  const isStatement =
    separator.endsWith(" ") &&
    separator !== " " &&
    /[,;]/.test(text.charAt(end)) &&
    /^[A-Za-z_$][\w$]*[A-Z][a-z]{2,}$/.test(value)
  const isTight = (separator === "=" || (separator === ":" && kind === "password")) && !isArgument
  const isFlag =
    separator === " " && kind === "password" && /^[a-z]{6,}$/.test(value) && !/^ [a-z]/.test(text.slice(end, end + 2))
  const isSetting = isPlain(value) && !isFlag && (!isTight || kind === "vague")
  return isSetting || isStatement ? nothing(end) : spanning(valueAt, end)
}

const whole = (rest: RegExp, text: string, { kind, valueAt }: Label): Reading => {
  const value = read(rest, text, valueAt)
  const end = valueAt + value.length
  return isSecretLiteral(kind, value) ? spanning(valueAt, end) : nothing(end)
}

const stringOpening = /(?:[bru$]|Some\(|SecretStr\()?["'`]/y
const escapedValue = /\\+["'nr]|[^\s"\\]{0,200}\\{1,99}(?:u[\da-f]{4}|\/)/y
const scalar = /-?\d[\d.eE+-]{0,400}(?=[\s,\]}]|$)|(?:true|false|null)\b/y

const readValue = (text: string, label: Label): Reading => {
  const { name, start, quoteAt, separator, valueAt } = label
  const opening = matchAt(stringOpening, text, valueAt)?.[0]
  const first = text.charAt(valueAt)
  if (separator === ">") return whole(restOfElement, text, label)
  if (separator === "=" && /[?&]/.test(text.charAt(start - 1))) return whole(restOfParameter, text, label)
  if (opening !== undefined) return inQuotes(text, valueAt + opening.length - 1, label)
  // The value is under more escapes, and is read when those are off.
  if (matchAt(escapedValue, text, valueAt)) return nothing(valueAt)
  const member = quoteAt === undefined ? undefined : matchAt(scalar, text, valueAt)?.[0]
  if (member !== undefined) {
    const end = valueAt + member.length
    return /\d/.test(member) ? { spans: [{ start: valueAt, end, isClosed: true, quoteAt }], end } : nothing(end)
  }
  if (matchAt(/(?:[|>][-+\d]{0,2})?\r?\n/y, text, valueAt))
    return separator.includes(":") ? inBlock(text, label) : nothing(valueAt)
  const isBracket = first === "[" || first === "{"
  const isGoHeader = first === "[" && separator === ":" && quoteAt === undefined
  if (isSecretHeader(name) && (!isBracket || isGoHeader)) return inHeader(text, label)
  if (isBracket) return inBrackets(text, label)
  const startsLine = /value/i.test(separator) || matchAt(beforeLine, text, start) !== undefined
  return (startsLine && separator !== " " ? onOwnLine(text, label) : undefined) ?? inLine(text, label)
}

export const findNamed = (text: string): ReadonlyArray<Span> => {
  const found: Array<Span> = []
  nameEnding.lastIndex = 0
  for (let ending = nameEnding.exec(text); ending !== null; ending = nameEnding.exec(text)) {
    const label = labelAt(text, ending)
    if (label === undefined) continue
    const { spans, end } = readValue(text, label)
    for (const span of spans) found.push(span)
    nameEnding.lastIndex = Math.max(end, nameEnding.lastIndex)
  }
  return found
}
