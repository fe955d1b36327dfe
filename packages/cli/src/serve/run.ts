/** `signalbox serve`, from its parsed arguments on. */

import { Console } from "node:console"
import { existsSync } from "node:fs"
import { announcements } from "@signalbox/core/HttpRoutes"
import { Server } from "@signalbox/core/Server"
import type { EarlyChildren } from "@signalbox/node/EarlyChildren"
import * as NodeServer from "@signalbox/node/NodeServer"
import { StartedEarly } from "@signalbox/node/StartedEarly"
import type { Config } from "@signalbox/runtime/Config"
import * as ConsoleAddress from "@signalbox/runtime/ConsoleAddress"
import { compose, composeProxy } from "@signalbox/runtime/compose"
import { UsageError } from "@signalbox/runtime/Failure"
import * as Home from "@signalbox/runtime/Home"
import { frontOf, Launch } from "@signalbox/runtime/Launch"
import type { Arguments } from "@signalbox/runtime/ServeFlags"
import * as Settings from "@signalbox/runtime/Settings"
import { checkExposure } from "@signalbox/runtime/Team"
import * as Effect from "effect/Effect"
import * as Log from "../Log.js"
import * as Output from "../Output.js"
import { untilStopped } from "../Program.js"
import { releaseWhenIdle } from "./idleMemory.js"
import { parsePort } from "./port.js"

const announce = (url: string, { auth }: Config) => {
  const listening = `Signalbox is listening on ${url}`
  if (Log.isJson()) return Effect.logInfo(listening)
  const header = auth?.tokens ? ' --header "Authorization: Bearer TOKEN"' : ""
  const headers = auth?.tokens ? ', "headers": { "Authorization": "Bearer TOKEN" }' : ""
  const reached = auth?.oauth?.resource ?? url
  return Output.note(
    [
      listening,
      "Connect an agent to it, for example:",
      `  claude mcp add --transport http signalbox ${reached}${header}`,
      `  { "mcpServers": { "signalbox": { "type": "http", "url": "${reached}"${headers} } } }`
    ].join("\n")
  )
}

const overHttp = Effect.fnUntraced(function* (port: number, host: string | undefined) {
  const { current, home } = yield* Settings.Settings
  const config = yield* current
  const { url } = yield* NodeServer.listen({ port, host, requireSignIn: true })
  if ((yield* Server).routes.has("/console")) yield* ConsoleAddress.publish(home, url)
  yield* announce(url, config)
  for (const line of announcements(yield* Server, url)) yield* (Log.isJson() ? Effect.logInfo : Output.note)(line)
  return yield* Effect.never
}, Effect.scoped)

const overStdio = Effect.gen(function* () {
  if (process.stdin.isTTY) yield* Output.note("Signalbox is speaking MCP on stdio. To serve HTTP, add --port N.")
  yield* releaseWhenIdle
  yield* NodeServer.serveStdio
}).pipe(Effect.scoped)

const inPlaceOfOwn = (fallback: string | undefined, home?: string): Effect.Effect<string | undefined> => {
  const own = Home.configFile(Home.locate(home))
  if (fallback === undefined || existsSync(own)) return Effect.succeed(undefined)
  return Effect.as(Effect.logInfo(`Using ${fallback}. To use your own config, write ${own} and start again.`), fallback)
}

/** Serves until stdin closes or a signal comes. Either way, running calls get their grace period. */
export const serve = ({ config, command, ...flags }: Arguments, early?: EarlyChildren): Effect.Effect<void, unknown> =>
  Effect.gen(function* () {
    const { host } = flags
    const port = yield* parsePort(flags.port)
    if (host !== undefined && port === undefined) return yield* new UsageError({ message: "--host needs --port." })
    if (flags.console && port === undefined) return yield* new UsageError({ message: "--console needs --port." })
    const file = config ?? (yield* inPlaceOfOwn(flags["default-config"], flags.home))
    // A stray console.log, as in a user's interceptor, would corrupt the protocol.
    if (port === undefined) globalThis.console = new Console(process.stderr)
    const launch = {
      ...flags,
      port,
      stdio: port === undefined,
      console: flags.console || undefined,
      front: yield* frontOf({ ...flags, command })
    }
    const serving =
      launch.stdio && launch.front !== undefined
        ? Effect.provide(overStdio, composeProxy())
        : Effect.provide(port === undefined ? overStdio : overHttp(port, host), compose())
    yield* Effect.andThen(checkExposure(host), serving).pipe(
      Effect.provide(Settings.layerFile({ config: file, home: flags.home, watch: true })),
      Effect.provideService(Launch, launch),
      Effect.provideService(StartedEarly, early),
      Effect.ensuring(Effect.promise(async () => early?.keepOnly([]))),
      untilStopped
    )
  })
