/** What the command line asked of the server, beyond its config. */

import { basename } from "node:path"
import type { Upstream } from "@signalbox/gateway/Upstream"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { isServerUrl, signInOf } from "./config/Entry.js"
import type { Environment } from "./config/Variables.js"
import { UsageError } from "./Failure.js"
import { ofCommandLine } from "./Programs.js"
import type { Arguments } from "./ServeFlags.js"

export interface Options {
  /** Proxy this one server and serve nothing else: the name of a configured one, or one from the command line. */
  readonly front?: string | Upstream | undefined
  /** `--record TAPE`. */
  readonly record?: string | undefined
  /** Set if it is known that the one client is on stdio. A library user may give the server to any transport. */
  readonly stdio?: boolean | undefined
  /** `--port N`. */
  readonly port?: number | undefined
  /** `--host H`. */
  readonly host?: string | undefined
  /** Whether to serve the console. By default it is served under `auth`. */
  readonly console?: boolean | undefined
}

export class Launch extends Context.Reference<Launch>()("signalbox/Launch", { defaultValue: (): Options => ({}) }) {}

/** The name of the one server that is proxied, if one is. */
export const proxiedName: Effect.Effect<string | undefined> = Effect.map(Launch, ({ front }) =>
  typeof front === "object" ? front.name : front
)

const wrong = (message: string) => new UsageError({ message })

export const variableName: RegExp = /^[A-Za-z_]\w*$/

// Like --env it takes names, since the values would show in the list of processes. Nor is a wrong item quoted.
const headersOf = (list: ReadonlyArray<string>, env: Environment) =>
  Effect.forEach(list, (item) => {
    const [, header, bearer, name = "", optional] = /^([\w-]+)=(Bearer:)?([A-Za-z_]\w*)(\?)?$/.exec(item) ?? []
    if (header === undefined) return wrong("--headers takes HEADER=VARIABLE, such as --headers Authorization=MY_AUTH.")
    const value = bearer && env[name] ? `Bearer ${env[name]}` : env[name]
    if (!value && optional) return Effect.succeed([])
    return value
      ? Effect.succeed([[header, value] as const])
      : wrong(`--headers: the variable for ${header} is not set.`)
  })

/** A name alone stands for an entry of `mcpServers`. */
export const frontOf = (
  { command: [command, ...args], server, env: names = [], headers: pairs = [], ...flags }: Arguments,
  env: Environment = process.env
): Effect.Effect<string | Upstream | undefined, UsageError> =>
  Effect.gen(function* () {
    const url = flags.url && variableName.test(flags.url) ? (env[flags.url] ?? flags.url) : flags.url
    if (command !== undefined && url !== undefined) return yield* wrong("Give either --url or a command, not both.")
    if (names.length > 0 && command === undefined) return yield* wrong("--env needs a command after --.")
    if (pairs.length > 0 && url === undefined) return yield* wrong("--headers needs --url.")
    if (command !== undefined) {
      if (!names.every((name) => variableName.test(name))) {
        return yield* wrong("--env takes the names of environment variables, such as --env GITHUB_TOKEN,DEBUG.")
      }
      return { name: server ?? basename(command), target: ofCommandLine(command, args, names, env) }
    }
    if (url === undefined) return server
    if (!isServerUrl(url)) return yield* wrong("--url must begin with http://, https://, ws:// or wss://.")
    const headers = Object.fromEntries((yield* headersOf(pairs, env)).flat())
    return { name: server ?? new URL(url).hostname, target: { url, headers, oauth: signInOf("URL", {}, headers) } }
  })
