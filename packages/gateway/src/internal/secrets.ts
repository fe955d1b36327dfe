import { unescape as percentDecode } from "node:querystring"
import type { Upstream } from "../Upstream.js"

/** Shorter values are no secrets, and would match all over a line. */
const shortest = 6

const secretFlag = /^--?[\w-]*(key|token|secret|password|auth|header)[\w-]*$/i

/** A secret may be printed in part: one line of a key, the token after "Bearer", the password in a URL. */
const withParts = (value: string): ReadonlyArray<string> => [
  value,
  ...value.split(/\r?\n/),
  /\b(?:Bearer|Basic|Token) +(\S+)/i.exec(value)?.[1] ?? "",
  ...inUrl(value)
]

const inUrl = (text: string): ReadonlyArray<string> => {
  if (!URL.canParse(text)) return []
  const { password, searchParams } = new URL(text)
  return [password, percentDecode(password), ...searchParams.values()]
}

const inArgs = (args: ReadonlyArray<string>): ReadonlyArray<string> =>
  args.flatMap((arg, index) => {
    const [flag = "", ...value] = arg.split("=")
    if (secretFlag.test(flag)) return withParts(value.length > 0 ? value.join("=") : (args[index + 1] ?? ""))
    return inUrl(arg)
  })

/** A whole environment has these, and hiding them would hide every path in a stack trace. */
const ordinary = /^(.*(PATH|HOME|_DIRS?)|(OLD)?PWD|SHELL|USER(NAME|PROFILE)?|LOGNAME|TERM.*|LANG|LC_.*|TMPDIR|_)$/

const inEnv = (env: Readonly<Record<string, string>>): ReadonlyArray<string> =>
  Object.entries(env).flatMap(([name, value]) => (ordinary.test(name) ? inUrl(value) : withParts(value)))

export const secretsOf = (target: Upstream["target"]): ReadonlyArray<string> => {
  if ("command" in target) return [...inEnv(target.env ?? {}), ...inArgs(target.args ?? [])]
  return "url" in target ? [...Object.values(target.headers ?? {}).flatMap(withParts), ...inUrl(target.url)] : []
}

/** Makes a function that takes out of a text whatever the upstream was given that may be secret. */
export const concealer = (target: Upstream["target"]): ((text: string) => string) => {
  const secrets = [...new Set(secretsOf(target))]
    .filter((secret) => secret.length >= shortest)
    .sort((a, b) => b.length - a.length)
  return (text) => secrets.reduce((shown, secret) => shown.replaceAll(secret, "[redacted]"), text)
}
