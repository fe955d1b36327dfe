/** Finds the tools, servers and principals that rules name and that are not there. */

import type { Auth } from "@signalbox/auth/Options"
import * as Principals from "@signalbox/core/Principals"
import { afterPrefix, type Named, namesIn, otherForms, proxiedForm } from "@signalbox/runtime/RuleNames"
import { Settings } from "@signalbox/runtime/Settings"
import * as Store from "@signalbox/runtime/Store"
import { didYouMean, nearest } from "@signalbox/shared/Suggest"
import * as ApiTokens from "@signalbox/store/ApiTokens"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { SERVER } from "../hooks/builtin.js"
import { dialects } from "../hooks/dialects.js"
import { TOOLS } from "../hooks/rules.js"
import { type Finding, some, warning } from "./Finding.js"

export interface Known {
  /** As rules see it. */
  readonly name: string
  readonly isWrapped: boolean
  /** As the client sees them. None if the server was not started, or failed. */
  readonly tools: ReadonlyArray<string> | undefined
}

type Miss = readonly [message: string, fix: string]

/** Listing them would ask the configured endpoints for their models. Each model may also have a `chat_with_` tool. */
const OWN_TOOLS = [
  ...["chat", "consult_panel", "review", "get_result", "list_models", "list_conversations"],
  ...["search_files", "read_file", "find_symbol", "list_files", "file_log", "file_blame", "find_tools", "call_tool"]
]

const fixAmong = (text: string, names: ReadonlyArray<string>, otherwise: string): string =>
  didYouMean(text, names).trim() || otherwise

const missedServer = ({ text, fits }: Named, servers: ReadonlyArray<Known>): Miss | undefined => {
  const names = [...new Set(servers.map(({ name }) => name))]
  if ([...names, SERVER].some(fits)) return undefined
  const fix = fixAmong(text, [...names, SERVER], `The servers: ${some(names) || "none"}.`)
  return [`'${text}' names no server in the config or in the agents' files here.`, fix]
}

/** The name that rules know a built-in tool by, given an agent's own name for it or a misspelling. */
const commonNameOf = (text: string): string | undefined =>
  Object.values(dialects)
    .map(({ mappingOf }) => mappingOf(text, {})?.tool)
    .find(Boolean) ?? nearest(text, TOOLS)

const missedTool = (named: Named, servers: ReadonlyArray<Known>): Miss | undefined => {
  const { text, fits, isWhole } = named
  // An agent has many more tools than these, so only a near miss is pointed out.
  if (named.beside.some((other) => other.variable === "server" && other.fits(SERVER))) {
    const slip = isWhole && !TOOLS.includes(text) ? commonNameOf(text) : undefined
    return slip === undefined ? undefined : [`'${text}' names no tool of ${SERVER}.`, `Write '${slip}'.`]
  }
  const meant = servers.filter(({ name }) => afterPrefix(name, named) !== undefined)
  const others = servers.flatMap(({ name }) => otherForms(name, named))
  const wrapped = meant.find(({ isWrapped, tools }) => isWrapped && !tools?.some(fits))
  if (wrapped !== undefined && others.length === 0) {
    const tool = isWhole ? (afterPrefix(wrapped.name, named) ?? "") : ""
    const form = proxiedForm(wrapped.name, tool && (nearest(tool, wrapped.tools ?? []) ?? tool))
    return [
      `'${text}' names no tool of the wrapped server ${wrapped.name}, whose tools have no prefix.`,
      `Write ${form}.`
    ]
  }
  const served = servers.flatMap(({ tools = [] }) => tools)
  // Beside a tool such as `db__write`, a bare `write` more likely lacks its prefix than means the agent's own.
  const builtIn = TOOLS.filter((tool) => !served.some((name) => name.endsWith(`__${tool}`)))
  const names = [...served, ...OWN_TOOLS, ...builtIn]
  const isUnlisted = (meant.length > 0 ? meant : servers).some(({ tools }) => tools === undefined)
  const isFound = [named, ...others].some((form) => names.some(form.fits))
  if (isUnlisted || isFound || /^\^?chat_/.test(text)) return undefined
  return [`'${text}' names no tool.`, fixAmong(text, names, "Use the name that the client sees.")]
}

/** Only the issuer knows its users, so any of them may exist. */
const missedPrincipal = (named: Named, { oauth }: Auth, tokens: ReadonlyArray<string>): Miss | undefined => {
  const { text, fits, isWhole } = named
  const mayBeUser = oauth !== undefined && (Principals.isUser(text) || !isWhole)
  if (mayBeUser || [Principals.local, ...tokens].some(fits)) return undefined
  return [`'${text}' names no principal.`, fixAmong(text, tokens, `A principal is ${Principals.forms}.`)]
}

const tokenHolders = Effect.flatMap(ApiTokens.ApiTokens, ({ list }) => list).pipe(
  Effect.map((tokens) => tokens.map(({ principal }) => principal)),
  Effect.provide(Layer.provide(ApiTokens.layer, Store.layer)),
  // A store that does not open has a finding of its own.
  Effect.orElseSucceed(() => undefined)
)

/** The rules must compile. */
export const checkNames = Effect.fnUntraced(function* (servers: ReadonlyArray<Known>) {
  const { current, reject } = yield* Settings
  const config = yield* current
  const tokens = config.auth && (yield* tokenHolders)
  const missed = (named: Named): Miss | undefined => {
    if (named.variable === "tool") return missedTool(named, servers)
    if (named.variable === "server") return missedServer(named, servers)
    return named.variable === "principal" && config.auth && tokens
      ? missedPrincipal(named, config.auth, tokens)
      : undefined
  }
  return namesIn(config).flatMap((named): ReadonlyArray<Finding> => {
    const miss = missed(named)
    return miss === undefined ? [] : [warning("rules", reject(named.problem(miss[0])).message, miss[1])]
  })
})
