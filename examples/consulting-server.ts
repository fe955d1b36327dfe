import { Effect, Schema } from "effect"
import { Signalbox } from "signalbox"
import { Tool, Toolbox } from "signalbox/core"
import { Consult } from "signalbox/models"
import { NodeServer } from "signalbox/node"

const Triage = Schema.Struct({ severity: Schema.Literal("low", "high"), summary: Schema.String })

const triage = Tool.make({
  name: "triage",
  description: "Rates a bug report",
  parameters: Schema.Struct({ report: Schema.String }),
  output: Triage,
  run: Effect.fnUntraced(function* ({ report }) {
    const answer = yield* Consult.ask({ instructions: `Rate this bug report:\n\n${report}`, output: Triage })
    return answer.data
  })
})

const server = Signalbox.layer(
  { models: { budget: { daily: 5 } }, metrics: true },
  { name: "triage", version: "1.0.0", handler: Toolbox.layer({ tools: [triage] }), modelTools: false, console: true }
)

NodeServer.serve({ port: process.argv[2] }).pipe(Effect.provide(server), NodeServer.runMain)
