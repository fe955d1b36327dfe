/** Finds values by the names before them, in JSON, YAML, TOML, INI, XML, headers, queries, commands and logs. */
import { type Line, linesUnder } from "./blocks.js"
import { type Label, margin, nextLabel, startsLine } from "./labels.js"
import { closingQuote, matchAt, readBrackets } from "./literals.js"
import { isSecretHeader } from "./shapes.js"
import type { Span } from "./spans.js"
import { isCode, isMixed, isPlain, isProse, isSecretLiteral, isVariable } from "./values.js"

/** The search goes on from `end`, so that no text is read over and over. */
interface Reading {
  readonly spans: ReadonlyArray<Span>
  readonly end: number
}

const nothing = (end: number): Reading => ({ spans: [], end })

const ifSecret = (isSecret: boolean, start: number, value: string, isClosed = false): Reading => {
  const end = start + value.length
  return { spans: isSecret ? [{ start, end, isClosed }] : [], end }
}

/** An escaped line end, or a quote that closes the string which the value is in. */
const stringEnd = String.raw`\\{1,99}[nr]|\\{0,99}["'\x60](?![^\s,;:)\]}\\])`
const until = (stop: string, or = "(?!)"): RegExp =>
  new RegExp(String.raw`(?:${or}|(?!${stringEnd}|${stop})[^\r\n\0]){0,9999}`, "y")

const trailingSpace = String.raw`[ \t]{1,40}(?:[\r\n]|$)`
const restOfLine = until(` {1,40}#|${trailingSpace}`)
const restOfHeader = until(String.raw`\](?:[ \]]|$)|${trailingSpace}`, String.raw`=\\?"[^"\s,;]{1,4096}"`)
const restOfWord = until(String.raw`\s|[;&,][\w .-]{1,40}=|[;,)\]}]{1,9}:?(?:[\s"'\\]|$)`)
const restOfParameter = until(String.raw`[\s&#<>"']|\\{1,99}u0026|[)\]](?:\s|$)`)
const restOfElement = /[^<\r\n]{0,9999}?(?=<\/|\]\]>)/y

const read = (rest: RegExp, text: string, at: number): string => matchAt(rest, text, at)?.[0] ?? ""

/** The word before a header's secret stays. */
const scheme = /(?:Bearer|Basic|Token|Digest|ApiKey|Bot|Negotiate|AWS4-HMAC-SHA256) +/iy

/** As the names of environment variables are written. */
const isExported = ({ name, separator }: Label): boolean => separator === "=" && /^[A-Z\d_]+$/.test(name)

/** The quote after `"Password:` closes a string, and what follows it is code. */
const continuesCode = /\s{0,20}(?:[,:]\s{0,20}(?:["'`[{\d]|$)|[,+%.] |[)\]}]{1,9}(?:[,;\s.]|$)|[;>]|\/>)/y
const tripleQuoted = /(?<=("""|'''))[\s\S]{1,9999}?(?=\1)/y
const overLines = /(?<=(["']))[^"']{1,9999}(?=\1(?:\r?\n|$))/y

const inQuotes = (text: string, opening: number, label: Label): Reading => {
  const { name, kind, quoteAt } = label
  const isData = quoteAt !== undefined
  const triple = read(tripleQuoted, text, opening + 3)
  if (triple !== "") return ifSecret(kind === "password" && !isProse(triple.trim()), opening + 3, triple, true)
  if (!isData && matchAt(continuesCode, text, opening + 1)) return nothing(opening)
  const start = opening + 1 + read(scheme, text, opening + 1).length
  const end = closingQuote(text, opening)
  const isClosed = text[end] === text[opening]
  const value = (!isClosed && isExported(label) && read(overLines, text, start)) || text.slice(start, end)
  if (!isSecretLiteral(kind, value)) return nothing(end)
  if (isData || isExported(label)) return ifSecret(true, start, value, isClosed)
  if (!isClosed && /\s/.test(value)) return nothing(end)
  // In code, a constant that holds its own name is no secret, and nor is a setting such as `credentials: "include"`.
  if (kind === "password") return ifSecret(value.length > 1 && value !== name.toUpperCase(), start, value, isClosed)
  const isCredential = !isPlain(value) && /^[\w+/.~:|%-]{6}|^[\w.-]+=/.test(value)
  return ifSecret(isCredential || start > opening + 1 || isWordToken(label, value), start, value, isClosed)
}

/** A lexer's tokens and a parser's complaints are short words, or names. */
const isWordToken = ({ kind, name }: Label, value: string): boolean =>
  kind === "token" && /^[A-Za-z]{11,}$/.test(value) && !isVariable(value, name)

/** A JSON Schema or a lock file describes a thing called `password`, and holds none. */
const description =
  /\{[^{}]{0,400}?["'](?:type["']: ?(?:\[|["'](?:string|object|array|integer|number|boolean|null))|(?:\$ref|description|version|anyOf|oneOf|allOf|properties)["']:)/y
const listOfTuples = /\[\s{0,80}\(/y
const listOfStrings = /\[\s{0,80}["']/y
const listOfWords = /(?<=\[)[\w+/=, -]{1,999}(?=\])/y

const inBrackets = (text: string, { kind, quoteAt, valueAt }: Label): Reading => {
  const isData = quoteAt !== undefined && !matchAt(description, text, valueAt) && !matchAt(listOfTuples, text, valueAt)
  if (!isData && !matchAt(listOfStrings, text, valueAt)) {
    const words = read(listOfWords, text, valueAt + 1)
    return ifSecret(kind === "password" && words.split(/, ?/).every(isMixed), valueAt + 1, words)
  }
  const { end, strings, numbers } = readBrackets(text, valueAt)
  const secrets = strings.filter((span) => isSecretLiteral(kind, text.slice(span.start, span.end)))
  return { spans: [...secrets, ...(isData ? numbers.map((span) => ({ ...span, quoteAt })) : [])], end }
}

/** Under `secrets`, Compose and Kubernetes list the names of secrets, and under `auth` stand addresses and users. */
const isSecretLine = ({ name, kind }: Label, { form, value }: Line): boolean => {
  if (!isSecretLiteral(kind, value)) return false
  if (form === "item") return /^passw/i.test(name) || !/^[a-z_-]+$/.test(value)
  return isMixed(value) && !isCode(value) && !value.includes("://") && (form === "text" || /s$/i.test(name))
}

const blockHeader = /(?:[|>][-+\d]{0,2})?(?=\r?\n)/y

const inBlock = (text: string, label: Label): Reading => {
  const { kind, start, valueAt } = label
  const header = read(blockHeader, text, valueAt)
  const lines = linesUnder(text, start, valueAt + header.length, header !== "")
  // Members have names of their own, which are read next.
  if (header === "") return { spans: lines.filter((line) => isSecretLine(label, line)), end: valueAt }
  return { spans: lines.filter(({ value }) => isSecretLiteral(kind, value)), end: lines.at(-1)?.end ?? valueAt }
}

const pairs = /[\w.-]{1,100}=[^=>\s]/y

/** Cookies, or what follows a scheme. Go prints a header's values in brackets. */
const inHeader = (text: string, { kind, valueAt }: Label): Reading | undefined => {
  const opening = valueAt + (text[valueAt] === "[" ? 1 : 0)
  const start = opening + read(scheme, text, opening).length
  const hasPairs = matchAt(pairs, text, start) !== undefined
  if (!hasPairs && start === valueAt) return undefined
  const value = read(hasPairs ? restOfHeader : restOfWord, text, start)
  return ifSecret((hasPairs || !isCode(value)) && isSecretLiteral(kind, value), start, value)
}

/** `env` prints values with spaces bare. In a command, the program's name would follow the space. */
const nextVariable = new RegExp(String.raw`(?:\r?\n${margin}|\0|", ?")[A-Z_][A-Z\d_]{0,80}=`, "y")
const lastVariable = /(?<=(?:^|[\n\0"])[A-Z_][A-Z\d_]{0,80}=[^\n\0"]{0,200}(?:\n|\0|", ?"))/y

const ofVariable = (text: string, { kind, start, valueAt }: Label): Reading => {
  const line = read(restOfLine, text, valueAt)
  const isListed = matchAt(nextVariable, text, valueAt + line.length) || matchAt(lastVariable, text, start)
  const value = isListed ? line : line.replace(/;? .*|[,;]$/, "")
  const isSetting = /^(?:true|false)$|\($/i.test(value) || (kind === "vague" && isPlain(value))
  return ifSecret(!isSetting && isSecretLiteral(kind, value), valueAt, value)
}

/** A line of YAML or INI, whose value may have spaces. In code, a comma or a semicolon would follow. */
const onOwnLine = (text: string, label: Label): Reading | undefined => {
  const { kind, name, quoteAt, separator, valueAt } = label
  const value = read(restOfLine, text, valueAt)
  if (quoteAt !== undefined && /[,\]}]/.test(value)) return undefined
  const [first = "", second] = value.split(" ", 2)
  const isPhrase = kind === "password" && separator !== "=" && /^[\p{L}\d !'-]+$/u.test(value) && !isProse(value)
  if ((second !== undefined && !isPhrase) || /[,;]$|[;&]\w+=/.test(value)) return undefined
  const isAssigned = separator.endsWith("= ") && (isVariable(value, name) || /^(?:self|this|exports)\./.test(name))
  if (isAssigned || isCode(first) || !isSecretLiteral(kind, value)) return nothing(valueAt)
  const isWordSecret = kind === "password" || (kind === "token" && separator === "=") || isWordToken(label, value)
  return ifSecret(isWordSecret || !isPlain(value), valueAt, value)
}

/** In the middle of a line, a plain word counts only where no sentence or program would have it. */
const isWordInLine = (text: string, label: Label, value: string): boolean => {
  const { name, kind, form, start, separator, valueAt } = label
  const after = text.slice(valueAt + value.length, valueAt + value.length + 2)
  if (kind === "vague") return false
  if (form === "flag") return /^[A-Z]?[a-z][A-Za-z]{3,}$/.test(value) && !/^ [a-z]/.test(after)
  if (separator !== "=" && !(separator === ":" && kind === "password")) return false
  const isArgument = /^[,)]/.test(after) || text.endsWith(", ", start)
  return !isArgument || (kind === "password" && /^[a-z]{6,}$/.test(value) && !isVariable(value, name))
}

const inLine = (text: string, label: Label): Reading => {
  const { kind, quoteAt, separator, valueAt } = label
  const value = read(restOfWord, text, valueAt)
  if (quoteAt !== undefined || isCode(value) || /^[-{]/.test(value) || !isSecretLiteral(kind, value)) {
    // A call's arguments may have names of their own.
    return nothing(valueAt + value.search(/[([{]|$/))
  }
  if (isPlain(value)) return ifSecret(isWordInLine(text, label, value), valueAt, value)
  const endsStatement = /[:=] $/.test(separator) && /[,;]/.test(text.charAt(valueAt + value.length))
  return ifSecret(!(endsStatement && /^[A-Za-z_$][\w$]*[A-Z][a-z]{2,}$/.test(value)), valueAt, value)
}

/** As in `requirepass hunter2`, a table of two columns, and "your password is hunter2". */
const afterSpace = (text: string, label: Label): Reading => {
  const { kind, separator, valueAt } = label
  const value = read(restOfWord, text, valueAt).replace(/\.$/, "")
  const isCell = kind === "password" && /^ {2}/.test(separator) && /^[a-z]{7,}$/.test(value)
  if (kind === "vague" || !(isMixed(value) || isCell) || isCode(value) || !isSecretLiteral(kind, value))
    return nothing(valueAt)
  const endsLine = /^["\r\n]?$/.test(text.charAt(valueAt + value.length))
  return ifSecret(separator.includes("is") || (endsLine && startsLine(text, label)), valueAt, value)
}

const stringOpening = /(?:[bru$]|Some\(|SecretStr\()?["'`]/y
const escaped = /\\{1,999}["'nr]|[^\s"\\]{0,200}\\{1,99}(?:u[\da-f]{4}|\/)/y
const jsonNumber = /-?\d[\d.eE+-]{0,400}(?=[\s,\]}]|$)/y

const unquoted = (text: string, label: Label): Reading => {
  const { name, quoteAt, separator, valueAt } = label
  const number = quoteAt === undefined ? "" : read(jsonNumber, text, valueAt)
  const end = valueAt + number.length
  if (number !== "") return { spans: [{ start: valueAt, end, isClosed: true, quoteAt }], end }
  if (matchAt(blockHeader, text, valueAt)) return separator.includes(":") ? inBlock(text, label) : nothing(valueAt)
  const isBracket = /[[{]/.test(text.charAt(valueAt))
  const isHeader = isSecretHeader(name) && (!isBracket || separator === ":")
  const header = isHeader ? inHeader(text, label) : undefined
  if (header !== undefined) return header
  if (isBracket && !isExported(label)) return inBrackets(text, label)
  if (label.form === "flag" || !startsLine(text, label)) return inLine(text, label)
  return isExported(label) ? ofVariable(text, label) : (onOwnLine(text, label) ?? inLine(text, label))
}

const readValue = (text: string, label: Label): Reading => {
  const { kind, form, valueAt } = label
  if (form === "element" || form === "parameter") {
    const value = read(form === "element" ? restOfElement : restOfParameter, text, valueAt)
    return ifSecret(isSecretLiteral(kind, value), valueAt, value)
  }
  // A value under more escapes is read when those are off.
  if (matchAt(escaped, text, valueAt) && !matchAt(stringOpening, text, valueAt)) return nothing(valueAt)
  if (form === "space") return afterSpace(text, label)
  const opening = read(stringOpening, text, valueAt)
  return opening === "" ? unquoted(text, label) : inQuotes(text, valueAt + opening.length - 1, label)
}

/** `mayEnd` says at which offsets a name can end. */
export const findNamed = (text: string, mayEnd: (offset: number) => boolean = () => true): ReadonlyArray<Span> => {
  const found: Array<Span> = []
  let label = nextLabel(text, 0)
  while (label !== undefined) {
    const { valueAt, separator } = label
    const { spans, end } = mayEnd(valueAt - separator.length) ? readValue(text, label) : nothing(valueAt)
    for (const span of spans) found.push(span)
    label = nextLabel(text, Math.max(end, valueAt))
  }
  return found
}
