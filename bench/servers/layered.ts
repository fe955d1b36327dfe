// The echo server with more on it. TOOLS adds tools, DELAY slows echo, and TAPE adds three interceptors and a recorder.
import { Effect, Layer, Schema } from "effect"
import { Interceptor, InterceptorChain, Server, Services, Tool, Toolbox } from "signalbox/core"
import { NodeServer, TapeFile } from "signalbox/node"

const { TOOLS = "1", DELAY, TAPE } = process.env

const tools = Array.from({ length: Number(TOOLS) }, (_, index) =>
  Tool.make({
    name: index === 0 ? "echo" : `echo_${index}`,
    parameters: Schema.Struct({ message: Schema.String }),
    run: ({ message }) => (DELAY ? Effect.as(Effect.sleep(Number(DELAY)), message) : Effect.succeed(message))
  })
)

const interceptors: ReadonlyArray<Interceptor.Interceptor> = [
  {
    name: "no-drop",
    intercept: ({ args }) => (/drop/i.test(String(args.message)) ? Interceptor.Block("no") : undefined)
  },
  { name: "no-model", intercept: ({ origin }) => (origin === "model" ? Interceptor.Pause() : Interceptor.Continue) },
  { name: "no-errors", intercept: ({ message }) => (message.error ? Interceptor.Mock({}) : Interceptor.Continue) }
]

const watching = TAPE ? Layer.merge(InterceptorChain.layer(interceptors), TapeFile.layerRecorder(TAPE)) : Layer.empty

NodeServer.serve({ port: process.argv[2] }).pipe(
  Effect.provide(Server.layer({ name: "layered", version: "1.0.0" })),
  Effect.provide(Toolbox.layer({ tools })),
  Effect.provide(watching),
  Effect.provide(Services.layerMemory),
  NodeServer.runMain
)
