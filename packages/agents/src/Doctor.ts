/** The checks of `signalbox doctor`. */
import { existsSync } from "node:fs"
import * as TokenStore from "@signalbox/core/TokenStore"
import { upstreamsOf } from "@signalbox/runtime/Gateway"
import * as Home from "@signalbox/runtime/Home"
import { isEnabled, projectFolderOf } from "@signalbox/runtime/Programs"
import * as Settings from "@signalbox/runtime/Settings"
import * as Store from "@signalbox/runtime/Store"
import * as SqlTokenStore from "@signalbox/store/SqlTokenStore"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import { type Client, clients, thisMachine } from "./Clients.js"
import { type Agent, behind, checkAgents, nameInRules } from "./internal/doctor/agents.js"
import { askIssuer, checkNode, checkRules, checkStore } from "./internal/doctor/basics.js"
import { type Finding, fault, ok, warning } from "./internal/doctor/Finding.js"
import { checkHooks } from "./internal/doctor/hooks.js"
import { checkNames, type Known } from "./internal/doctor/names.js"
import { askProviders, checkKeys } from "./internal/doctor/providers.js"
import { examine, type Subject, together } from "./internal/doctor/servers.js"
import { checkTrust } from "./internal/doctor/trust.js"
import { configVariables, roleOf } from "./internal/entries.js"

export type { Finding }

export interface Options extends Settings.Source {
  /** Also start the servers that are wrapped in the agents' files. */
  readonly wrapped: boolean
  /** Also contact the providers and the OAuth issuer. */
  readonly online: boolean
  /** Wraps each slow check, so that the caller can show what it waits for. */
  readonly track: (label: string) => <A, R>(check: Effect.Effect<A, never, R>) => Effect.Effect<A, never, R>
}

const SERVERS_AT_ONCE = 16

const configured = Effect.gen(function* () {
  const settings = yield* Settings.Settings
  const { current, directory, reject } = settings
  const config = yield* current
  const entries = Object.entries(config.mcpServers ?? {}).filter(([, entry]) => isEnabled(entry))
  return yield* Effect.partition(entries, ([name]) =>
    Effect.mapBoth(upstreamsOf(config, directory, name, projectFolderOf(settings, config)), {
      onSuccess: (found) => found.map((upstream): Subject => ({ upstream })),
      onFailure: (problem) => fault(`server ${name}`, reject(problem).message, "Correct it there.")
    })
  )
})

/** A store that does not open has a finding of its own. */
const signIns = Layer.orElse(Layer.provide(SqlTokenStore.layer, Store.layer), () => TokenStore.layerMemory)

const checkServers = Effect.fnUntraced(function* (agents: ReadonlyArray<Agent>, { track, wrapped }: Options) {
  const [invalid, ofConfig] = yield* configured
  const wrappers = agents.flatMap(({ client, ours }) =>
    ours.filter(({ entry }) => roleOf(entry) === "wrapper" && isEnabled(entry)).map((server) => ({ client, server }))
  )
  const [skipped, ofAgents] = yield* Effect.partition(wrapped ? wrappers : [], ({ client, server }) =>
    behind(server, client, thisMachine())
  )
  if (!wrapped && wrappers.length > 0) {
    skipped.push(ok("servers", `${wrappers.length} wrapped; add --wrapped to start them too`))
  }
  const inUse = clients.filter((client) => agents.length === 0 || agents.some((agent) => agent.client === client))
  const examined = yield* Effect.forEach(
    [...ofConfig, ...ofAgents].flat(),
    (subject) => track(subject.upstream.name)(examine(subject, inUse)),
    { concurrency: SERVERS_AT_ONCE }
  ).pipe(Effect.provide(signIns))
  const { gateway, mcpServers = {} } = yield* (yield* Settings.Settings).current
  const found = examined.flatMap(({ findings }) => findings)
  const toolsOf = (name: string, client?: Client) =>
    examined.find((each) => each.upstream.name === name && each.client === client)?.tools?.map((tool) => tool.name)
  const known: ReadonlyArray<Known> = [
    ...Object.entries(mcpServers).flatMap(([name, entry]) =>
      isEnabled(entry) ? { name, isWrapped: false, tools: toolsOf(name) } : []
    ),
    ...wrappers.map(({ client, server }) => ({
      name: nameInRules(server),
      isWrapped: true,
      tools: toolsOf(server.name, client)
    }))
  ]
  return {
    known,
    findings: [...invalid, ...found, ...skipped, ...together(examined, inUse, gateway?.findTools === true)]
  }
})

const checkWithConfig = Effect.fnUntraced(function* (options: Options, agents: ReadonlyArray<Agent>) {
  const { online, track } = options
  const { file = "", oversights, current } = yield* Settings.Settings
  const [store, keys, providers, issuer, rules, servers] = yield* Effect.all(
    [
      track("the store")(checkStore),
      checkKeys,
      online ? track("the providers")(askProviders) : Effect.succeed([]),
      online ? track("the issuer")(askIssuer) : Effect.succeed([]),
      track("the rules")(checkRules),
      checkServers(agents, options)
    ],
    { concurrency: "unbounded" }
  )
  const config =
    oversights.length > 0
      ? oversights.map(({ message, fix }) => warning("config", message, fix))
      : [ok("config", existsSync(file) ? file : `There is no ${file}, so the defaults apply`)]
  const names = rules.status === "ok" ? yield* checkNames(servers.known) : []
  const hooks = yield* checkHooks(thisMachine())
  // The agents of a team's server are on other machines.
  const isUnused =
    (yield* current).auth === undefined && hooks.length === 0 && agents.every(({ ours }) => ours.length === 0)
  const unused = warning(
    "agents",
    "No agent's config here starts Signalbox.",
    "Run 'signalbox init' in your project's folder. If you have, run doctor there."
  )
  return [config, store, keys, providers, issuer, rules, names, servers.findings, hooks, isUnused ? unused : []].flat()
})

/** Findings come in a fixed order, however long each check takes. */
export const check = Effect.fnUntraced(function* (options: Options) {
  const needed = yield* configVariables(Home.configFile(Home.locate(options.home)))
  const agents = yield* checkAgents(thisMachine(), needed)
  const fix = "Correct it. The store, keys, rules and servers are checked after that."
  const ofConfig = yield* checkWithConfig(options, agents).pipe(
    Effect.provide(Settings.layerFile(options)),
    Effect.catchAll(({ message }) => Effect.succeed([fault("config", message, fix)]))
  )
  const trust = yield* checkTrust(agents, thisMachine())
  return [checkNode(process.versions.node), ...ofConfig, ...agents.flatMap(({ findings }) => findings), ...trust]
}, Logger.withMinimumLogLevel(LogLevel.None))
