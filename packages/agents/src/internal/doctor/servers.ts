/** Starts each server as `serve` would, and lists its tools as a client would. */

import * as Handler from "@signalbox/core/Handler"
import * as Server from "@signalbox/core/Server"
import * as Services from "@signalbox/core/Services"
import * as Gateway from "@signalbox/gateway/Gateway"
import type { Health } from "@signalbox/gateway/Health"
import type { Upstream } from "@signalbox/gateway/Upstream"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { connect } from "@signalbox/runtime/connect"
import { version } from "@signalbox/shared/version"
import { counted } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import type { Client } from "../../Clients.js"
import { type Finding, fault, ok, some, warning } from "./Finding.js"
import { lintCount, lintTools } from "./lint.js"

export interface Subject {
  readonly upstream: Upstream
  /** The client in whose file it is wrapped. None for a server of the config. */
  readonly client?: Client
}

export interface Examined extends Subject {
  /** None if it failed. */
  readonly tools?: ReadonlyArray<Mcp.Tool>
  readonly findings: ReadonlyArray<Finding>
}

const checkOf = ({ upstream, client }: Subject): string => `server ${upstream.name}${client ? ` (${client.name})` : ""}`

const fixFor = ({ name, target }: Upstream, error: string): string => {
  if ("command" in target) return 'Check its "command", "args", "env" and "cwd", and try that command in a terminal.'
  return /\b401\b|sign/i.test(error)
    ? `Check the credentials in its "headers", or sign in with 'signalbox login ${name}'.`
    : "Check its URL, and that the server is running and can be reached from here."
}

const failure = (subject: Subject, error: string, stderr: ReadonlyArray<string> = []): Examined => {
  const unsaid = stderr.slice(-5).filter((line) => !error.includes(line))
  const finding = fault(
    checkOf(subject),
    [error.replace(`Server '${subject.upstream.name}': `, ""), ...unsaid].join("\n"),
    fixFor(subject.upstream, error)
  )
  return { ...subject, findings: [finding] }
}

const success = (subject: Subject, health: Health, tools: ReadonlyArray<Mcp.Tool>, clients: ReadonlyArray<Client>) => {
  const check = checkOf(subject)
  const { client, upstream } = subject
  const findings = [
    ok(check, `${counted(tools.length, "tool")}, ${health.transport}, revision ${health.revision}`),
    ...health.problems.map((problem) => warning(check, problem, "Correct its entry, or tell the server's makers.")),
    ...lintTools(check, client ? upstream.name : "signalbox", tools, client ? [client] : clients)
  ]
  return { ...subject, tools, findings }
}

export const examine = (subject: Subject, clients: ReadonlyArray<Client>): Effect.Effect<Examined> =>
  Effect.gen(function* () {
    const gateway = yield* Gateway.make({ upstreams: [subject.upstream], front: subject.client !== undefined })
    const [health] = yield* gateway.check
    if (health === undefined || health.tools === undefined || health.state === "failed") {
      return failure(subject, health?.error ?? "It did not list its tools.", health?.stderr)
    }
    const server = yield* Effect.provideService(Server.make({ name: "signalbox", version }), Handler.Handler, gateway)
    const client = yield* Effect.provideService(connect, Server.Server, server)
    return success(subject, health, yield* client.listTools, clients)
  }).pipe(
    Effect.scoped,
    Effect.provide(Services.layerMemory),
    Effect.catchAll(({ message }) => Effect.succeed(failure(subject, message)))
  )

const collisions = (ofConfig: ReadonlyArray<Examined>): ReadonlyArray<Finding> =>
  ofConfig.flatMap((later, index) =>
    ofConfig.slice(0, index).flatMap(({ tools = [], upstream }) => {
      const taken = new Set(tools.map(({ name }) => name))
      const names = (later.tools ?? []).map(({ name }) => name).filter((name) => taken.has(name))
      const message = `Hidden by the tools of the same name in ${upstream.name}: ${some(names)}.`
      return names.length === 0 ? [] : [warning(checkOf(later), message, 'Remove "prefix": false from one of them.')]
    })
  )

/** What shows only when the servers are taken together. */
export const together = (all: ReadonlyArray<Examined>, clients: ReadonlyArray<Client>, findTools: boolean) => {
  const ofConfig = all.filter(({ client }) => client === undefined)
  const listed = ofConfig.filter(({ upstream }) => !findTools || upstream.alwaysLoad)
  const countFor = (client: Client) =>
    [...listed, ...all.filter((each) => each.client === client)].reduce((sum, { tools = [] }) => sum + tools.length, 0)
  return [...collisions(ofConfig), ...clients.flatMap((client) => lintCount(countFor(client), client))]
}
