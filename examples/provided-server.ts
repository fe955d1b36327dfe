import { Effect } from "effect"
import { Signalbox } from "signalbox"
import { PauseController } from "signalbox/core"
import { NodeServer } from "signalbox/node"

const server = Signalbox.layer(
  { rules: [{ name: "no-search", when: "has(args.web_search)", action: "block", reason: "No web search here" }] },
  { services: PauseController.layerMemory }
)

NodeServer.serve({ port: process.argv[2] }).pipe(Effect.provide(server), NodeServer.runMain)
