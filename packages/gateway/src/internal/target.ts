/** Tells apart servers that share a name, so that an approval reaches only the one that a person was shown. */
import { hash } from "node:crypto"
import { resolve } from "node:path"
import type { Target } from "@signalbox/core/Handler"
import { canonical } from "@signalbox/shared/Json"
import { concealer } from "../Secrets.js"
import type { Program, Upstream } from "../Upstream.js"

const digest = (value: unknown): string => hash("sha256", canonical(value))

/** A key can stand anywhere in a command line or in a URL's path. */
const withoutKeys = (text: string): string =>
  text.replace(/[A-Za-z\d]{20,}/g, (run) => (/\d/.test(run) && /\D/.test(run) ? "[redacted]" : run))

const hostOf = (text: string): string | undefined => {
  const url = URL.canParse(text) ? new URL(text) : undefined
  return url?.host ? `${url.protocol}//${url.host}` : undefined
}

/** As a shell would start it. Of its own variables, a URL shows its host, and one that may be secret is left out. */
const commandLineOf = (program: Program): string => {
  const { command, args = [], env = {}, inherited = [] } = program
  const conceal = concealer(program)
  const variables = Object.entries(env).flatMap(([name, value]) => {
    const isPlain = conceal(value) === value && /^[\w./-]{6,100}$|^(dev|prod|test|qa|live|stage)$/.test(value)
    const shown = hostOf(value) ?? (isPlain ? value : undefined)
    return shown === undefined || inherited.includes(name) ? [] : [`${name}=${shown}`]
  })
  return withoutKeys([...variables, ...[command, ...args].map(conceal)].join(" "))
}

export const targetOf = ({ target, isPortable }: Upstream): Target => {
  if ("command" in target) {
    const folder = isPortable ? undefined : resolve(target.cwd ?? ".")
    const label = folder === undefined ? commandLineOf(target) : `${commandLineOf(target)} (in ${folder})`
    return { id: digest([target.command, target.args ?? [], target.env ?? {}, folder ?? null]), label }
  }
  if (!("url" in target)) return { id: digest(target.label), label: target.label }
  const address = target.url.replace(/[?#].*/, "").replace(/\/\/[^/]*@/, "//")
  return { id: digest([target.url, target.headers ?? {}]), label: withoutKeys(concealer(target)(address)) }
}
