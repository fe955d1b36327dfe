import * as Command from "@effect/cli/Command"
import { SessionManager } from "@signalbox/core/SessionManager"
import { storeNamedIn } from "@signalbox/runtime/Store"
import * as SqlSessionManager from "@signalbox/store/SqlSessionManager"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"

const principal = Flags.principal("Only the sessions of this principal")

export const sessions = Command.make("sessions", { ...Flags.source, json: Flags.json, principal }, (flags) =>
  Effect.gen(function* () {
    const open = yield* (yield* SessionManager).list({ principal: flags.principal })
    const rows = open.map((session) => ({
      ...session,
      createdAt: Output.isoTime(session.createdAt),
      lastActiveAt: Output.isoTime(session.lastActiveAt),
      expiresAt: Output.isoTime(session.expiresAt)
    }))
    yield* Output.list(rows, {
      json: flags.json,
      empty: "No client has a session. Clients of revision 2026-07-28 never need one.",
      columns: {
        id: (row) => row.id,
        client: (row) => row.client && `${row.client.name} ${row.client.version}`,
        server: (row) => row.server,
        ...Output.principalColumn(rows),
        transport: (row) => row.transport,
        revision: (row) => row.revision,
        "last active": (row) => row.lastActiveAt
      }
    })
  }).pipe(Effect.provide(Layer.provide(SqlSessionManager.layer, storeNamedIn(flags))))
).pipe(Command.withDescription("List the MCP sessions of all processes on the store"))
