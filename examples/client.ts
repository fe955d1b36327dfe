// node client.js http://127.0.0.1:7777/mcp, or: node client.js node echo-server.js
import { Console, Effect, Schema } from "effect"
import { Client } from "signalbox/core"
import { NodeClient, NodeServer } from "signalbox/node"

const [target = "", ...args] = process.argv.slice(2)
const transport = target.includes("://") ? NodeClient.url({ url: target }) : NodeClient.stdio({ command: target, args })

Effect.gen(function* () {
  const client = yield* Client.connect(transport, { onLog: ({ data }) => Console.error(data) })
  const tools = yield* client.listTools
  yield* Console.log(`Revision ${client.revision}, with ${tools.map(({ name }) => name).join(", ")}`)
  yield* Console.log(yield* client.callToolAs(Schema.String, "echo", { message: "Hello" }))
}).pipe(Effect.scoped, NodeServer.runMain)
