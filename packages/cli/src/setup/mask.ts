/** Hides what may be secret in the lines of a client's file, before they are shown. */
import { concealer } from "@signalbox/gateway/internal/secrets"
import { isObject } from "@signalbox/protocol/internal/Json"
import * as Either from "effect/Either"

const HIDDEN = "[redacted]"

const VALUE_TABLES = /^(env|environment|headers|http_headers)$/
const SECRET_WORD = "(?:key|token|secret|passw(?:or)?d|pwd|credential|authorization|cookie)"
const SECRET_KEY = new RegExp(SECRET_WORD, "i")
const NAMES_VARIABLES = /^(bearer_token_env_var|env_http_headers|env_vars)$/
const ONLY_A_REFERENCE = /^(\w+ )?(\$\{[\w:./-]+(?<!:-.+)\}|\{(?:env|file):[^}]+\}|\$[A-Z_][A-Z0-9_]*|%\w+%)?$/

const STRING = /"(?:[^"\\]|\\.)*"/g
/** As in `"token": "x"` and `PASSWORD=x`, which comments hold too. */
const ASSIGNED = new RegExp(`(${SECRET_WORD}s?["']?\\s*[:=]\\s*)("(?:[^"\\\\]|\\\\.)*"|'[^']*'|[^\\s"',&{[]+)`, "gi")
const AFTER_FLAG = new RegExp(`(--?[\\w-]{0,40}${SECRET_WORD}(?:["'],\\s*["']| +))([^\\s"']+)`, "gi")
const AFTER_SCHEME = /(\bBearer +|:\/\/[^\s/:@"]*:(?=[^\s"]*@))([^\s"'@]+)/g
const TOKEN = /[\w+-]{24,}/g

const isReference = (text: string): boolean => ONLY_A_REFERENCE.test(text.replace(/^["']|["']$/g, ""))

const concealersIn = (value: unknown, key = "", parent = ""): ReadonlyArray<(text: string) => string> => {
  if (NAMES_VARIABLES.test(key)) return []
  if (isObject(value)) return Object.entries(value).flatMap(([name, each]) => concealersIn(each, name, key))
  if (Array.isArray(value) && (key === "args" || key === "command")) {
    // What follows --headers in an entry of ours is names.
    const args = value.map(String).filter((_, index) => value[index - 1] !== "--headers" || !value.includes("--url"))
    return [concealer({ command: "", args: args.map((arg) => (isReference(arg) ? "" : arg)) })]
  }
  if (Array.isArray(value)) return value.flatMap((each) => concealersIn(each, key, parent))
  if (typeof value !== "string" || isReference(value)) return []
  if (/url$/i.test(key)) return [concealer({ url: value })]
  return VALUE_TABLES.test(parent) || SECRET_KEY.test(key) ? [concealer({ command: "", env: { [key]: value } })] : []
}

const hideValue = (_: string, lead: string, value: string): string => {
  const quote = /^["']/.exec(value)?.[0] ?? ""
  const names = isReference(value) || /^(SIGNALBOX_HEADER_\d|Bearer:\w)/.test(value) || value.includes(HIDDEN)
  return lead + (names ? value : quote + HIDDEN + quote)
}

/** Knows secrets by where the parsed files hold them, and guesses at the rest by their look. */
export const masker = (values: ReadonlyArray<unknown>): ((line: string) => string) => {
  const concealers = values.flatMap((value) => concealersIn(value))
  const conceal = (text: string) => concealers.reduce((shown, each) => each(shown), text)
  // A secret may be written with escapes.
  const concealString = (literal: string) => {
    const text = Either.getOrElse(
      Either.try((): string => JSON.parse(literal)),
      () => ""
    )
    return conceal(text) === text ? literal : JSON.stringify(conceal(text))
  }
  return (line) =>
    conceal(line.replace(STRING, concealString))
      .replace(ASSIGNED, hideValue)
      .replace(AFTER_FLAG, hideValue)
      .replace(AFTER_SCHEME, hideValue)
      .replace(TOKEN, (word) => (/\d/.test(word) && /[a-z]/i.test(word) ? HIDDEN : word))
}
