/** `signalbox doctor`: runs the checks side by side, then tells their results in a fixed order. */
import { existsSync } from "node:fs"
import * as TokenStore from "@signalbox/core/TokenStore"
import { isEnabled } from "@signalbox/runtime/config/Entry"
import { Reported } from "@signalbox/runtime/Failure"
import { upstreamsOf } from "@signalbox/runtime/Gateway"
import * as Home from "@signalbox/runtime/Home"
import * as Settings from "@signalbox/runtime/Settings"
import * as Store from "@signalbox/runtime/Store"
import { projectOf } from "@signalbox/runtime/Upstreams"
import * as SqlTokenStore from "@signalbox/store/SqlTokenStore"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as Output from "../../Output.js"
import * as Progress from "../../Progress.js"
import { type Client, clients, type Machine, thisMachine } from "../clients.js"
import { roleOf } from "../entries.js"
import { configVariables } from "../variables.js"
import { type Agent, behind, checkAgents, nameInRules } from "./agents.js"
import { checkNode, checkRules, checkStore } from "./basics.js"
import { type Finding, fault, ok, warning } from "./Finding.js"
import { askIssuer } from "./issuer.js"
import { checkNames, type Known } from "./names.js"
import { askProviders, checkKeys } from "./providers.js"
import { examine, type Subject, together } from "./servers.js"

export interface Arguments extends Settings.Source {
  readonly json: boolean
  readonly wrapped: boolean
  readonly online: boolean
}

const SERVERS_AT_ONCE = 16

/** Names the work in the line of progress for as long as it runs. */
type Track = (label: string) => <A, R>(work: Effect.Effect<A, never, R>) => Effect.Effect<A, never, R>

const configured = Effect.gen(function* () {
  const settings = yield* Settings.Settings
  const { current, directory, reject } = settings
  const config = yield* current
  const entries = Object.entries(config.mcpServers ?? {}).filter(([, entry]) => isEnabled(entry))
  return yield* Effect.partition(entries, ([name]) =>
    Effect.mapBoth(upstreamsOf(config, directory, name, projectOf(settings, config)), {
      onSuccess: (found) => found.map((upstream): Subject => ({ upstream })),
      onFailure: (problem) => fault(`server ${name}`, reject(problem).message, "Correct it there.")
    })
  )
})

/** A store that does not open has a finding of its own. */
const signIns = Layer.orElse(Layer.provide(SqlTokenStore.layer, Store.layer), () => TokenStore.layerMemory)

const checkServers = Effect.fnUntraced(function* (
  agents: ReadonlyArray<Agent>,
  wrapped: Machine | undefined,
  track: Track
) {
  const [invalid, ofConfig] = yield* configured
  const fronts = agents.flatMap(({ client, ours }) =>
    ours.filter(({ entry }) => roleOf(entry) === "front" && isEnabled(entry)).map((server) => ({ client, server }))
  )
  const [skipped, ofAgents] = wrapped
    ? yield* Effect.partition(fronts, ({ client, server }) => behind(server, client, wrapped))
    : [fronts.length === 0 ? [] : [ok("servers", `${fronts.length} wrapped; add --wrapped to start them too`)], []]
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
    ...fronts.map(({ client, server }) => ({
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

const checkWithConfig = Effect.fnUntraced(function* (args: Arguments, agents: ReadonlyArray<Agent>, track: Track) {
  const { file = "", oversights, current } = yield* Settings.Settings
  const [store, keys, providers, issuer, rules, servers] = yield* Effect.all(
    [
      track("the store")(checkStore),
      checkKeys,
      args.online ? track("the providers")(askProviders) : Effect.succeed([]),
      args.online ? track("the issuer")(askIssuer) : Effect.succeed([]),
      track("the rules")(checkRules),
      checkServers(agents, args.wrapped ? thisMachine() : undefined, track)
    ],
    { concurrency: "unbounded" }
  )
  const config =
    oversights.length > 0
      ? oversights.map(({ message, fix }) => warning("config", message, fix))
      : [ok("config", existsSync(file) ? file : `There is no ${file}, so the defaults apply`)]
  const names = rules.status === "ok" ? yield* checkNames(servers.known) : []
  // The agents of a team's server are on other machines.
  const isUnused = (yield* current).auth === undefined && agents.every(({ ours }) => ours.length === 0)
  const unused = warning(
    "agents",
    "No agent's config here starts Signalbox.",
    "Run 'signalbox init' in your project's folder. If you have, run doctor there."
  )
  return [config, store, keys, providers, issuer, rules, names, servers.findings, isUnused ? unused : []].flat()
})

const checkAll = Effect.fnUntraced(function* (args: Arguments, track: Track) {
  const agents = yield* checkAgents(thisMachine(), yield* configVariables(Home.configFile(Home.locate(args.home))))
  const rest = yield* checkWithConfig(args, agents, track).pipe(
    Effect.provide(Settings.layerFile(args)),
    Effect.catchAll(({ message }) =>
      Effect.succeed([
        fault("config", message, "Correct it. The store, keys, rules and servers are checked after that.")
      ])
    )
  )
  return [checkNode(process.versions.node), ...rest, ...agents.flatMap(({ findings }) => findings)]
})

const COLOURS = { ok: "green", warning: "yellow", fault: "red" } as const

const show = (findings: ReadonlyArray<Finding>): Effect.Effect<void> =>
  Effect.forEach(findings, ({ status, check, message, fix }) => {
    const lines = [message, ...(fix === undefined ? [] : [`Fix: ${fix}`])].join("\n").split("\n")
    const text = lines.join(`\n${" ".repeat(11)}`)
    return Output.printStyled(
      [COLOURS[status], status.padEnd(9)],
      ["bold", `${Output.oneLine(check)}: `],
      ["plain", text]
    )
  })

export const doctor = Effect.fnUntraced(function* (args: Arguments) {
  const waiting: Array<string> = []
  const track: Track = (label) => (work) =>
    Effect.acquireUseRelease(
      Effect.sync(() => waiting.push(label)),
      () => work,
      () => Effect.sync(() => waiting.splice(waiting.indexOf(label), 1))
    )
  const findings = yield* checkAll(args, track).pipe(
    Logger.withMinimumLogLevel(LogLevel.None),
    Progress.during(() => `Checking ${waiting.join(", ")}`)
  )
  const count = (status: Finding["status"]) => findings.filter((finding) => finding.status === status).length
  if (args.json) yield* Output.json({ ok: count("fault") === 0, findings })
  else {
    yield* show(findings)
    yield* Output.print(`\n${Output.counted(count("fault"), "fault")}, ${Output.counted(count("warning"), "warning")}.`)
  }
  if (count("fault") > 0) return yield* new Reported()
})
