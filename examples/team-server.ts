import { Effect, Redacted, Schema } from "effect"
import { Auth } from "signalbox/auth"
import { Console } from "signalbox/console"
import { Call, Rules, Server, Tool, Toolbox } from "signalbox/core"
import { NodeServer, Probes } from "signalbox/node"
import { ApiTokens, SqlHistory, Sqlite, SqlServices } from "signalbox/store"
import { Telemetry } from "signalbox/telemetry"

// A service of your own. Its spans become children of the call's.
class Tickets extends Effect.Service<Tickets>()("Tickets", {
  sync: () => {
    const open: Array<string> = []
    return {
      add: (text: string) => Effect.sync(() => open.push(text)).pipe(Effect.withSpan("tickets.add")),
      clear: Effect.sync(() => open.splice(0).length).pipe(Effect.withSpan("tickets.clear"))
    }
  }
}) {}

const file = Tool.make({
  name: "file_ticket",
  description: "Files a ticket in the caller's name",
  parameters: Schema.Struct({ title: Schema.String }),
  annotations: { destructiveHint: false },
  run: Effect.fnUntraced(function* ({ title }) {
    const { principal } = (yield* Call.Call).caller
    const number = yield* (yield* Tickets).add(`${title} (${principal})`)
    return `Filed ticket ${number} as ${principal}`
  })
})

const clear = Tool.make({
  name: "clear_tickets",
  description: "Deletes every ticket",
  annotations: { destructiveHint: true },
  run: Effect.fnUntraced(function* () {
    return `Deleted ${yield* (yield* Tickets).clear}`
  })
})

// Whoever is not an admin waits for one to approve the call in the console.
const rules = Rules.layer([
  { name: "destructive", when: "annotations.?destructiveHint.orValue(true) && !('admin' in roles)", action: "pause" }
])

const printFirstTokens = Effect.gen(function* () {
  const tokens = yield* ApiTokens.ApiTokens
  if ((yield* tokens.list).length > 0) return
  for (const principal of ["token:ops", "token:agent"]) {
    const { secret } = yield* tokens.create({ principal })
    console.error(`${principal} signs in with ${Redacted.value(secret)}`)
  }
})

// Each line may use those below it.
printFirstTokens.pipe(
  Effect.andThen(NodeServer.serve({ port: process.argv[2] ?? 3000 })),
  Effect.provide([Console.layer, Probes.layer()]),
  Effect.provide(Server.layer({ name: "tickets", version: "1.0.0" })),
  Effect.provide([Toolbox.layer({ tools: [file, clear] }), rules]),
  Effect.provide(Auth.layer({ tokens: true, roles: { admin: ["token:ops"] } })),
  Effect.provide(Telemetry.layer({ metrics: true, traces: "otlp" })),
  Effect.provide([Tickets.Default, ApiTokens.layer, SqlHistory.layer()]),
  Effect.provide(SqlServices.layer(Sqlite.layer({ file: "tickets.db" }))),
  NodeServer.runMain
)
