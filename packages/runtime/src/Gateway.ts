/** Keeps the Gateway in step with the config's `mcpServers`. */

import * as Gateway from "@signalbox/gateway/Gateway"
import type { Upstream } from "@signalbox/gateway/Upstream"
import { StartedEarly } from "@signalbox/node/StartedEarly"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as SqlPins from "@signalbox/store/SqlPins"
import * as SqlUpstreams from "@signalbox/store/SqlUpstreams"
import type { Store } from "@signalbox/store/Store"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Config } from "./Config.js"
import { InvalidSetting } from "./config/Problem.js"
import type { ConfigError } from "./Failure.js"
import { Launch } from "./Launch.js"
import { commandLine, Notifier, shown } from "./Notifier.js"
import { isEnabled, projectFolderOf } from "./Programs.js"
import { Settings } from "./Settings.js"
import { toUpstream } from "./Upstreams.js"

/**
 * What each Signalbox above this process serves, one on a line. A client's config usually lists Signalbox itself, and
 * served as our own, it would have us start ourselves without end.
 */
const variable = "SIGNALBOX_PARENTS"

const parents = (): ReadonlyArray<string> => process.env[variable]?.split("\n") ?? []

const isServedAbove = (source: string): boolean => parents().includes(source)

/** Tells a child that may be Signalbox what is being served already. Others get no variable that they did not ask for. */
const withLineage = (upstream: Upstream, source: string): Upstream => {
  const { target } = upstream
  if (
    !("command" in target) ||
    !/signalbox(\.\w+)?["']?\s+serve\b/i.test([target.command, ...(target.args ?? [])].join(" "))
  ) {
    return upstream
  }
  return { ...upstream, target: { ...target, env: { ...target.env, [variable]: [...parents(), source].join("\n") } } }
}

const reportInterval = "500 millis"

/** The servers that a config switches on, or just the one of them that is named. */
export const upstreamsOf = (
  { mcpServers = {} }: Config,
  directory: string,
  only?: string,
  project?: string
): Effect.Effect<ReadonlyArray<Upstream>, InvalidSetting> => {
  const enabled = Object.entries(mcpServers).filter(([, entry]) => isEnabled(entry))
  const chosen = enabled.filter(([name]) => name === (only ?? name))
  if (only !== undefined && chosen.length === 0) {
    const hint = didYouMean(
      only,
      enabled.map(([name]) => name)
    )
    return new InvalidSetting({ path: ["mcpServers"], message: `has no enabled server '${only}' for --server.${hint}` })
  }
  return Effect.forEach(chosen, ([name, entry]) => toUpstream(name, entry, { directory, project, env: process.env }))
}

/** Keeps this process's row in the store current, for the console. Without servers it writes nothing. */
const report = Effect.fnUntraced(function* (gateway: Gateway.Service) {
  let stored = "[]"
  while (true) {
    const changed = yield* gateway.watchHealth
    const health = yield* gateway.health
    const text = JSON.stringify(health)
    const written = yield* Effect.either(text === stored ? Effect.void : SqlUpstreams.publish(health))
    if (written._tag === "Left") yield* Effect.logDebug(written.left.message)
    else {
      stored = text
      yield* changed
    }
    yield* Effect.sleep(reportInterval)
  }
})

/** Connects the gateway's `pin` to the tools that people have accepted in the store. */
const makePins: Effect.Effect<Gateway.Pins, never, Store | Settings | Notifier> = Effect.gen(function* () {
  const store = yield* SqlPins.make
  const settings = yield* Settings
  const notifier = yield* Notifier
  const command = commandLine(settings, yield* settings.current, "pins show")
  const announce = (server: string, tools: ReadonlyArray<string>) => ({
    title: `Review the tools of ${shown(server)}`,
    message: `New or changed, and withheld: ${shown(tools.join(", "), 300)}\nSee the difference with \`${command}\``,
    link: undefined,
    details: { pins: { server, tools: tools.length } }
  })
  return {
    command,
    changes: store.changes,
    withheld: Effect.fnUntraced(function* (server, tools) {
      const { withheld, firstSeen } = yield* store.screen(server, tools)
      if (firstSeen.length > 0) yield* notifier.send(`server '${server}'`, Effect.succeed(announce(server, firstSeen)))
      return withheld
    })
  }
})

/** Ends the programs that were started early for a config which has changed since. */
const endEarlyBut = (upstreams: ReadonlyArray<Upstream>): Effect.Effect<void> =>
  Effect.flatMap(StartedEarly, (early) =>
    Effect.promise(async () => early?.keepOnly(upstreams.flatMap(({ target }) => ("command" in target ? target : []))))
  )

export const layer: Layer.Layer<Gateway.Gateway, ConfigError, Settings | Store | Notifier> = Layer.scoped(
  Gateway.Gateway,
  Effect.gen(function* () {
    const { front, port } = yield* Launch
    const settings = yield* Settings
    const { maxMessageBytes } = (yield* settings.current).limits ?? {}
    const gateway = yield* Gateway.make({ upstreams: [], front: front !== undefined, maxMessageBytes })
    // On stdio the one client is there for as long as we are, and would keep its servers running itself.
    const idleTimeout = port === undefined ? Duration.infinity : undefined
    const source = JSON.stringify([settings.file, front])
    if (typeof front !== "object" && isServedAbove(source)) {
      const message = "starts Signalbox with this same config, which would never end. Remove that entry."
      return yield* settings.reject({ path: ["mcpServers"], message })
    }
    const pins = yield* makePins
    const wanted = (config: Config) =>
      typeof front === "object"
        ? Effect.succeed([front])
        : Effect.map(upstreamsOf(config, settings.directory, front, projectFolderOf(settings, config)), (all) =>
            all.map((each) => withLineage(each, source))
          )
    let checksChanges = false
    yield* settings.follow(["mcpServers", "gateway"], (config) =>
      Effect.map(wanted(config), (found) =>
        Effect.zipRight(
          endEarlyBut(found),
          gateway.configure({
            ...(front === undefined && config.gateway),
            pins: config.gateway?.pin ? pins : undefined,
            checksChanges,
            upstreams: found.map((each) => ({
              ...each,
              idleTimeout: each.idleTimeout ?? idleTimeout,
              isPortable: config.auth !== undefined
            }))
          })
        )
      )
    )
    // A client may be long in coming, and a server that cannot start should be named before it does.
    checksChanges = port !== undefined
    if (port !== undefined) yield* Effect.forkScoped(Effect.interruptible(gateway.check))
    yield* Effect.forkScoped(Effect.interruptible(Effect.delay(report(gateway), reportInterval)))
    return gateway
  })
)
