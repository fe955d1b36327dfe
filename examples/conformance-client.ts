// The client that the official conformance suite starts for each scenario, with the server's URL as last argument.
import { Effect, Schema } from "effect"
import { Client, Services, TokenStore } from "signalbox/core"
import { NodeClient, NodeServer, OAuth } from "signalbox/node"

const Arguments = Schema.Record({ key: Schema.String, value: Schema.Unknown })
const Context = Schema.Struct({
  client_id: Schema.optional(Schema.String),
  client_secret: Schema.optional(Schema.String),
  toolCalls: Schema.optional(Schema.Array(Schema.Struct({ name: Schema.String, arguments: Arguments })))
})

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? ""
const context = Schema.decodeSync(Schema.parseJson(Context))(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}")

// The suite's authorization server asks nothing, so reading its redirect stands in for a person.
const browser: OAuth.Browser = {
  redirectUri: "http://127.0.0.1:3000/callback",
  visit: (url) =>
    Effect.promise(async () => new URL((await fetch(url, { redirect: "manual" })).headers.get("location") ?? ""))
}

Effect.gen(function* () {
  const auth = yield* OAuth.make({
    browser: Effect.succeed(browser),
    clientId: context.client_id,
    clientSecret: context.client_secret,
    clientMetadataUrl:
      scenario === "auth/basic-cimd" ? "https://conformance-test.local/client-metadata.json" : undefined,
    grant: scenario.startsWith("auth/client-credentials") ? "client_credentials" : "authorization_code"
  })
  const client = yield* Client.make(NodeClient.http({ url: process.argv.at(-1) ?? "", auth }), {
    revision: process.env.MCP_CONFORMANCE_PROTOCOL_VERSION === "2026-07-28" ? "2026-07-28" : "handshake",
    onElicit: () => Effect.succeed({ action: "accept", content: {} }),
    onSample: () => Effect.succeed({ role: "assistant", model: "none", content: { type: "text", text: "Hello" } }),
    roots: Effect.succeed([])
  })

  const tools = yield* client.listTools
  const schema = tools.find(({ name }) => name === "json_schema_2020_12_tool")?.inputSchema
  const args: Record<string, typeof Arguments.Type> = { add_numbers: { a: 5, b: 3 }, json_schema_echo: { schema } }
  const calls = context.toolCalls ?? tools.map(({ name }) => ({ name, arguments: args[name] }))
  if (scenario !== "json-schema-ref-no-deref") {
    yield* Effect.forEach(calls, (call) => client.callTool(call.name, call.arguments), { concurrency: "unbounded" })
  }
  if (scenario === "http-standard-headers") {
    for (const { uri } of yield* client.listResources) yield* client.readResource(uri)
    for (const { name } of yield* client.listPrompts) yield* client.getPrompt(name)
  }
}).pipe(Effect.scoped, Effect.provide([Services.layerMemory, TokenStore.layerMemory]), NodeServer.runMain)
