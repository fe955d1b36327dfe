/** Which of the values that an upstream is given may be secret. */
import { unescape as percentDecode } from "node:querystring"
import { hider, soundsSecret } from "@signalbox/shared/Secrets"
import type { Program, Upstream } from "./Upstream.js"

const isSecretFlag = (flag: string): boolean =>
  /^--?[\w-]+$/.test(flag) && (soundsSecret(flag) || /headers?$|^-H$/.test(flag))

/** Hiding these would take every path out of a stack trace, and ordinary words out of every answer. */
const ordinaryName =
  /^(.*(PATH|HOME|_DIRS?|_FILE|_SOCK|_ENV|_SHA|LOG_LEVEL)|(OLD)?PWD|SHELL|USER(NAME|PROFILE)?|LOGNAME|TERM(_.*|INFO)?|LANG|LC_.*|TZ|TMPDIR|_|accept|content-type|user-agent)$/i

/** Such as `orders` or `us-east-1`. */
const isPlainWord = (value: string): boolean =>
  value.length <= 12 && value.split(/[-_.]/).every((part) => /^([A-Z]?[a-z]+|[A-Z]+|\d{1,4})$/.test(part))

/** A long run of letters and digits outside a path, or a connection string with a password. */
const looksSecret = (value: string): boolean =>
  /\b(password|pwd)=/i.test(value) ||
  (!value.startsWith("/") && (value.match(/[a-z\d]{16,}/gi) ?? []).some((run) => /\d/.test(run) && /\D/.test(run)))

/** What was written for this one server is secret when in doubt. What it merely inherits is not. */
const isSecret = (name: string, value: string, isInherited: boolean): boolean =>
  soundsSecret(name) || (isInherited ? looksSecret(value) : !isPlainWord(value))

/** A secret may be printed in part: one line of a key, the token after "Bearer", the password in a URL. */
const withParts = (value: string): ReadonlyArray<string> => [
  value,
  ...value.split(/\r?\n/),
  /\b(?:Bearer|Basic|Token) +(\S+)/i.exec(value)?.[1] ?? "",
  ...inUrl(value)
]

const inUrl = (text: string, isInherited = false): ReadonlyArray<string> => {
  if (!URL.canParse(text)) return []
  const { password, searchParams } = new URL(text)
  const query = [...searchParams].filter(([name, value]) => isSecret(name, value, isInherited))
  return [password, percentDecode(password), ...query.map(([, value]) => value)]
}

const inArgs = (args: ReadonlyArray<string>): ReadonlyArray<string> =>
  args.flatMap((arg, index) => {
    const [flag = "", ...value] = arg.split("=")
    if (isSecretFlag(flag)) return withParts(value.length > 0 ? value.join("=") : (args[index + 1] ?? ""))
    return inUrl(arg)
  })

const inValues = (values: Program["env"] = {}, inherited: Program["inherited"] = []): ReadonlyArray<string> =>
  Object.entries(values).flatMap(([name, value]) => {
    const isInherited = inherited.includes(name)
    return !ordinaryName.test(name) && isSecret(name, value, isInherited) ? withParts(value) : inUrl(value, isInherited)
  })

/** Every child inherits the proxy variables, whose URLs may hold a password. */
const inProxies = (): ReadonlyArray<string> =>
  Object.entries(process.env).flatMap(([name, value = ""]) =>
    /^[a-z]+_proxy$/i.test(name) ? inUrl(value.includes("://") ? value : `http://${value}`, true).filter(Boolean) : []
  )

export const secretsOf = (target: Upstream["target"]): ReadonlyArray<string> => {
  if ("command" in target) {
    return [...inValues(target.env, target.inherited), ...inArgs(target.args ?? []), ...inProxies()]
  }
  return "url" in target ? [...inValues(target.headers), ...inUrl(target.url)] : []
}

/** Makes a function that takes out of a text whatever the upstream was given that may be secret. */
export const concealer = (target: Upstream["target"]): ((text: string) => string) => hider(secretsOf(target))
