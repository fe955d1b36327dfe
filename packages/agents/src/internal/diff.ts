/** The diff of a file, with what may be secret hidden. */
import { concealer } from "@signalbox/gateway/Secrets"
import { asText, isObject } from "@signalbox/shared/Json"
import {
  findPrivateKeys,
  findShapes,
  placeholder as HIDDEN,
  hide,
  type Span,
  soundsSecret
} from "@signalbox/shared/Secrets"
import * as Text from "@signalbox/shared/Text"
import { shorten } from "@signalbox/shared/Wording"
import { structuredPatch } from "diff"
import type { Document } from "./edit/Syntax.js"

const VALUE_TABLES = /^(env|environment|headers|http_headers)$/
const NAMES_VARIABLES = /^(bearer_token_env_var|env_http_headers|env_vars)$/
const ONLY_A_REFERENCE = /^(\w+ )?(\$\{[\w:./-]+(?<!:-.+)\}|\{(?:env|file):[^}]+\}|\$[A-Z_][A-Z0-9_]*|%\w+%)?$/

const NAME = String.raw`(?<![\w-])([\w-]{2,80})`
/** As in `"token": "x"` and `PASSWORD=x`, which comments hold too. */
const ASSIGNED = new RegExp(String.raw`${NAME}(["']?\s*[:=]\s*)(?=("(?:[^"\\]|\\.)*"|'[^']*'|[^\s"',&{[]+))`, "g")
const AFTER_FLAG = new RegExp(String.raw`(?=-)${NAME}(["'],\s*["']| +)(?=([^\s"']+))`, "g")
const AFTER_SCHEME = /\b(Bearer)( +)(?=([^\s"'@]+))/g
const TOKEN = /[\w+-]{24,}/g

const isReference = (text: string): boolean => ONLY_A_REFERENCE.test(text.replace(/^["']|["']$/g, ""))

const concealersIn = (value: unknown, key = "", parent = ""): ReadonlyArray<(text: string) => string> => {
  if (NAMES_VARIABLES.test(key)) return []
  if (isObject(value)) return Object.entries(value).flatMap(([name, each]) => concealersIn(each, name, key))
  if (Array.isArray(value) && (key === "args" || key === "command")) {
    // What follows --headers in an entry of ours is names.
    const args = value.map(asText).filter((_, index) => value[index - 1] !== "--headers" || !value.includes("--url"))
    return [concealer({ command: "", args: args.map((arg) => (isReference(arg) ? "" : arg)) })]
  }
  if (Array.isArray(value)) return value.flatMap((each) => concealersIn(each, key, parent))
  if (typeof value !== "string" || isReference(value)) return []
  if (/url$/i.test(key)) return [concealer({ url: value })]
  return VALUE_TABLES.test(parent) || soundsSecret(key) ? [concealer({ command: "", env: { [key]: value } })] : []
}

const isSecretValue = (value: string): boolean =>
  !isReference(value) && !/^(SIGNALBOX_HEADER_\d|Bearer:\w|-?\})/.test(value) && !value.includes(HIDDEN)

/** A config is short and read by a person, so unlike on a tape, any value after a name that sounds secret is hidden. */
const findGuessed = (line: string): ReadonlyArray<Span> =>
  [ASSIGNED, AFTER_FLAG, AFTER_SCHEME]
    .flatMap((pattern) => [...line.matchAll(pattern)])
    .flatMap(({ 0: lead, 1: name = "", 3: value = "", index }) => {
      const isNamed = name === "Bearer" || soundsSecret(/[A-Za-z]*$/.exec(name)?.[0] ?? "")
      if (!isNamed || !isSecretValue(value)) return []
      const [start, quotes] = [index + lead.length, /^["']/.test(value) ? 1 : 0]
      return { start: start + quotes, end: start + value.length - quotes, isClosed: quotes > 0 }
    })

/** Knows secrets by where the parsed files hold them, and guesses at the rest by their look. */
export const masker = (values: ReadonlyArray<unknown>): ((line: string) => string) => {
  const concealers = values.flatMap((value) => concealersIn(value))
  const conceal = (text: string) => concealers.reduce((shown, each) => each(shown), text)
  const find = (line: string) => [...findGuessed(line), ...findShapes(line), ...findPrivateKeys(line)]
  return (line) =>
    hide(conceal(line), find).replace(TOKEN, (word) => (/\d/.test(word) && /[a-z]/i.test(word) ? HIDDEN : word))
}

export interface DiffLine {
  readonly kind: "heading" | "added" | "removed" | "context"
  readonly text: string
}

const LONGEST_CHANGE = 4000
const LONGEST_CONTEXT = 200

const hunksOf = (before: string, after: string) =>
  structuredPatch("", "", Text.normalizeNewlines(before), Text.normalizeNewlines(after), "", "", { context: 2 }).hunks

const laidOut = ({ value }: Document): string => `${JSON.stringify(value, null, 2)}\n`

export const diff = (before: Document, after: Document): ReadonlyArray<DiffLine> => {
  const mask = masker([before.value, after.value])
  const exact = hunksOf(before.text, after.text)
  // A file on one long line is shown as if it had many.
  const isDense = exact.some(({ lines }) => lines.some((line) => line[0] !== " " && line.length > LONGEST_CHANGE))
  const hunks = isDense ? hunksOf(laidOut(before), laidOut(after)) : exact
  const toLine = (line: string): DiffLine => {
    const text = mask(line.slice(0, 2 * LONGEST_CHANGE))
    if (line[0] !== " ") return { kind: line[0] === "+" ? "added" : "removed", text }
    return { kind: "context", text: shorten(text, LONGEST_CONTEXT) }
  }
  return hunks.flatMap(
    ({ oldStart, lines }): ReadonlyArray<DiffLine> => [
      { kind: "heading", text: isDense ? "@@" : `@@ line ${oldStart}` },
      ...lines.filter((line) => !line.startsWith("\\")).map(toLine)
    ]
  )
}
