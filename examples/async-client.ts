// A Client in plain async code: node async-client.js http://127.0.0.1:7777/mcp
import { Effect, Layer, ManagedRuntime } from "effect"
import { Client, Services } from "signalbox/core"
import { NodeClient } from "signalbox/node"

const transport = NodeClient.url({ url: process.argv[2] ?? "" })
const runtime = ManagedRuntime.make(Layer.provide(Client.layer(transport), Services.layerMemory))

const echo = (message: string, signal?: AbortSignal) =>
  runtime.runPromise(
    Effect.flatMap(Client.Client, (client) => client.callTool("echo", { message })),
    { signal }
  )

try {
  console.log(JSON.stringify((await echo("Hello", AbortSignal.timeout(30_000))).content))
} finally {
  await runtime.dispose()
}
