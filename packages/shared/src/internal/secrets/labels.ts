/** Finds the names in a text that sound secret and have a value after them. */
import { matchAt } from "./literals.js"
import { isSecretHeader, type Kind, kindOf, stems } from "./shapes.js"

/** What may stand before a line's own text: a file's name, a line's number, a diff's mark or a comment's. */
export const margin: string = String.raw`(?:[\w./-]{1,200}[:-](?=\S))?(?: {0,9}\d{1,9}(?:[\t→│:-]| ?\|))?[-+<>#* ]?`

/** What may stand between a name and its value, in the order in which they are tried. */
const separators = {
  /** `name: DB_PASSWORD` and then `value: `, as Kubernetes and HAR files have it, the same as XML attributes, or a form's part. */
  pair: String.raw`"(?<=; name="[\w-]{1,60}")\r?\n${margin}\r?\n(?:[\w./-]{1,200}:\d{1,9}:| {0,9}\d{1,9}[\t→]|[-+])?|["']?,?[ \t\r]{0,9}(?:\n(?:[\w./-]{1,200}[:-])?[^\n"'A-Za-z]{0,80})?["']?\b[Vv]alue["']? ?[:=] ?`,
  assignment: [
    ": ?(?:string|String|str|&str) = ",
    String.raw`["']\s{0,80}:\s{0,80}(?=["'[{\d])`,
    String.raw`: (?:&|!!)[\w-]{1,60} `,
    String.raw`"\]=>[^"]{1,240}?string\(\d{1,5}\) `,
    String.raw`["']?\]?(?:\*\*)?[ \t]{0,40}(?:=>|:=|\?=|=(?![=~])|:(?![:/]))(?:\*\*(?= ))?[ \t]{0,40}`
  ].join("|"),
  item: String.raw`["'],\s{0,80}(?=["'])(?!.[^"'\n]{0,200}["']\s{0,9}:)`,
  element: String.raw`</key>\s{0,80}<string>|>(?:<!\[CDATA\[)?`,
  space: String.raw` is:? |[ \t]{1,80}`
}

export type Form = keyof typeof separators | "parameter" | "flag"

export interface Label {
  readonly name: string
  readonly kind: Kind
  readonly form: Form
  readonly start: number
  /** The offset of the quote that closes the name, if it is a key in quotes. */
  readonly quoteAt: number | undefined
  readonly separator: string
  readonly valueAt: number
}

const anySeparator = new RegExp(
  Object.entries(separators)
    .map(([form, pattern]) => `(?<${form}>${pattern})`)
    .join("|"),
  "y"
)

const nameEnding = new RegExp(String.raw`(?:${stems})[\w-]{0,40}(?=["'\]<>:=, \t\r\n*])`, "gi")
/** People write some names in two words, as in `API Key`. */
const nameStart = /(?<=((?:(?:\w{1,20} )?(?:api|access|secret|private|license|auth|client) )?(?:[\w.-]{0,60})))/iy

const formOf = (separator: RegExpExecArray, written: string, before: string): Form => {
  const { pair, assignment, item, element } = separator.groups ?? {}
  if (assignment === "=" && /[?&]$/.test(before)) return "parameter"
  if (assignment !== undefined) return "assignment"
  if (pair !== undefined) return "pair"
  if (item !== undefined) return "item"
  if (element !== undefined) return "element"
  return separator[0] === " " && /^--?[a-z]/.test(written) ? "flag" : "space"
}

/** `before` is the two characters before the name, and `after` the first of its value. */
const isLabel = ({ name, kind, form, separator }: Label, written: string, before: string, after: string): boolean => {
  // The `n` of an escaped line end is no part of the name, which is read when that is off.
  if (before.endsWith("\\") && name.startsWith("n")) return false
  if (kind === "parameter") return form === "parameter"
  if (form === "element") return /[<:>]$/.test(before)
  if (form === "item")
    return written.startsWith("-") || isSecretHeader(name) || (kind === "password" && before[0] === "(")
  // A path or an ARN that ends in such a word, as in `src/token:12:` and `"node_modules/cookie":`.
  if (before.endsWith("/")) return separator.includes("=")
  return !(/[:"']$/.test(before) && separator === ":" && /\S/.test(after))
}

const labelAt = (text: string, ending: RegExpExecArray): Label | undefined => {
  const end = ending.index + ending[0].length
  const separator = matchAt(anySeparator, text, end)
  if (separator === undefined) return undefined
  const written = (matchAt(nameStart, text, ending.index)?.[1] ?? "") + ending[0]
  const name = written.replace(/^-+/, "")
  const kind = kindOf(name)
  if (kind === undefined) return undefined
  const before = text.slice(Math.max(0, end - written.length - 2), end - written.length)
  const form = formOf(separator, written, before)
  const quote = /["']\s*:\s*$/.exec(separator[0])?.index ?? (before.endsWith(text.charAt(end)) ? 0 : undefined)
  const isKey = form !== "item" && quote !== undefined && /["']/.test(text.charAt(end + quote))
  const valueAt = end + separator[0].length
  const label = {
    name,
    kind,
    form,
    start: end - name.length,
    quoteAt: isKey ? end + quote : undefined,
    separator: separator[0],
    valueAt
  }
  return isLabel(label, written, before, text.charAt(valueAt)) ? label : undefined
}

/** The first label at or after an offset. */
export const nextLabel = (text: string, from: number): Label | undefined => {
  nameEnding.lastIndex = from
  for (let ending = nameEnding.exec(text); ending !== null; ending = nameEnding.exec(text)) {
    const label = labelAt(text, ending)
    if (label !== undefined) return label
  }
  return undefined
}

/** As `git blame` and Compose's logs begin a line. */
const source = String.raw`(?:\^?[\da-f]{7,40} [^\n()]{0,200}\([^\n()]{1,100}\) |[\w.-]{1,60} {1,40}\| )?`
const opener = String.raw`(?:- |\[|export |ENV |setenv |set -[a-zA-Z]{1,3} )?`
const beforeLine = new RegExp(String.raw`(?<=(?:^|[\n"\0])${margin}${source}[ \t]{0,80}${opener})`, "y")

export const startsLine = (text: string, { form, start }: Label): boolean =>
  form === "pair" || matchAt(beforeLine, text, start) !== undefined
