/** Expands `${VAR}`, `${VAR:-default}` and `${env:VAR}` in a config's strings. `$${` stands for a literal `${`. */

import { homedir } from "node:os"
import { sep } from "node:path"
import { isObject, mapValues } from "@signalbox/shared/Json"
import type { KeyPath, Problem } from "./Problem.js"

export type Environment = Readonly<Record<string, string | undefined>>

export interface Expanded {
  readonly value: unknown
  readonly problems: ReadonlyArray<Problem>
  /** The variables that are needed and not set. */
  readonly unset: ReadonlyArray<string>
  /** Replaces, in a message, what came from the environment by the reference that brought it. */
  readonly conceal: (message: string) => string
}

const REFERENCE = /\$\$\{|\$\{(env:|input:|file:)?([A-Za-z_][\w./-]{0,200})(?::-([^}]{0,4096}))?\}/g

/** opencode's references, which are read in `mcpServers` alone. */
const WITHOUT_DOLLAR = /(?<!\$)\{(?:env:[A-Za-z_]\w*|(file):[^{}"']+)\}/g

const withDollars = (value: string): string =>
  value.replace(WITHOUT_DOLLAR, (reference, file: string | undefined) => (file ? `\${file:path}` : `$${reference}`))

/** Shorter values are no secrets, and would match all over a message. */
const SHORTEST_SECRET = 6

/** What Cursor and VS Code define, so that an entry pasted from them works. */
const editorVariables = (): Environment => ({ userHome: homedir(), workspaceFolder: process.cwd(), pathSeparator: sep })

const isSwitchedOff = (value: Record<string, unknown>): boolean => value.enabled === false || value.disabled === true

/** `asText` gives the text for a value that is not JSON, if it has one. */
export const expand = (input: unknown, env: Environment, asText?: (value: unknown) => string | undefined): Expanded => {
  const variables = new Map(Object.entries({ ...editorVariables(), ...env }))
  const problems: Array<Problem> = []
  const unset = new Set<string>()
  const secrets = new Map<string, string>()

  const text = (value: string, complain: (message: string, variable?: string) => void): string =>
    value.replace(REFERENCE, (reference, kind: string | undefined, name: string, fallback: string | undefined) => {
      if (reference === "$${") return "${"
      if (kind === "input:" || kind === "file:") {
        complain(
          `\${${kind}…} is an editor's own feature. Put the value in an environment variable and write \${NAME}.`
        )
        return reference
      }
      const found = variables.get(name)
      if (found !== undefined && found.length >= SHORTEST_SECRET) secrets.set(found, `\${${name}}`)
      const result = fallback === undefined ? found : found || fallback
      if (result === undefined) {
        complain(`the environment variable ${name} is not set. Set it, or give a default: \${${name}:-value}.`, name)
      }
      return result ?? reference
    })

  // An entry that is switched off may name variables that are not set.
  const walk = (value: unknown, path: KeyPath, off: boolean): unknown => {
    if (typeof value === "string") {
      return text(path[0] === "mcpServers" ? withDollars(value) : value, (message, variable) => {
        if (off) return
        problems.push({ path, message })
        if (variable !== undefined) unset.add(variable)
      })
    }
    const written = asText?.(value)
    if (written !== undefined) return written
    if (Array.isArray(value)) return value.map((item, index) => walk(item, [...path, index], off))
    if (!isObject(value)) return value
    const inside = off || isSwitchedOff(value)
    return mapValues(value, (item, key) => walk(item, [...path, key], inside))
  }

  return {
    value: walk(input, [], false),
    problems,
    unset: [...unset],
    conceal: (message) => [...secrets].reduce((shown, [secret, name]) => shown.replaceAll(secret, () => name), message)
  }
}
