import { createServer, type IncomingMessage, request } from "node:http"
import { text } from "node:stream/consumers"
import { HttpRouter, HttpServer, HttpServerResponse } from "@effect/platform"
import { NodeHttpServer } from "@effect/platform-node"
import { describe, expect, it } from "@effect/vitest"
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import { Call, McpHttpApp, Server, Services, Tool, Toolbox } from "@signalbox/core"
import * as Authenticator from "@signalbox/core/Authenticator"
import * as HttpRoutes from "@signalbox/core/HttpRoutes"
import { SessionManager } from "@signalbox/core/SessionManager"
import { Deferred, Effect, Layer, Logger } from "effect"
import { WebSocket } from "ws"
import * as NodeServer from "../src/NodeServer.js"

const whoAmI = Tool.make({
  name: "who_am_i",
  run: () => Effect.flatMap(Call.Call, (call) => Effect.as(call.progress({ progress: 1 }), call.caller.principal))
})

const server = (tools: ReadonlyArray<Tool.Tool<Call.Call>>, limits: Server.Options["limits"] = {}) =>
  Server.layer({ name: "test", version: "1", limits }).pipe(
    Layer.provide([Toolbox.layer({ tools }), Services.layerMemory])
  )

const connect = (url: string, mode: "legacy" | "auto", headers: Record<string, string> = {}) =>
  Effect.acquireRelease(
    Effect.tryPromise(async () => {
      const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } })
      await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }))
      return client
    }),
    (client) => Effect.promise(() => client.close())
  )

/** The status that refuses the upgrade, or the open socket. */
const upgrade = (url: string, origin?: string) =>
  Effect.async<WebSocket | number | undefined>((resume) => {
    const socket = new WebSocket(url.replace("http", "ws"), "mcp", { origin })
    socket.once("open", () => resume(Effect.succeed(socket)))
    socket.once("unexpected-response", (_, response) => resume(Effect.succeed(response.statusCode)))
  })

const onlyAda: Authenticator.Service = {
  authenticate: (token) =>
    token === "ada's"
      ? Effect.succeed({ principal: "ada", roles: [] })
      : new Authenticator.SignInError({ reason: "Invalid", message: "The token is unknown." })
}

describe("the Node listener", () => {
  it.live("answers 503 to a handshake that waits on the store, once its token can no longer be checked", () => {
    let isAway = false
    const hang = () => {
      isAway = true
      return Effect.never
    }
    const sessions = Layer.effect(
      SessionManager,
      Effect.map(SessionManager, (real) => ({ ...real, create: hang }))
    )
    const unavailable = new Authenticator.SignInError({ reason: "Unavailable", message: "The store is away." })
    const authenticator = Layer.succeed(Authenticator.Authenticator, {
      authenticate: (token) => (isAway ? unavailable : onlyAda.authenticate(token))
    })
    const onStore = Server.layer({ name: "test", version: "1", limits: { shutdownGrace: 0 } }).pipe(
      Layer.provide([Toolbox.layer({ tools: [] }), sessions, authenticator]),
      Layer.provide(Services.layerMemory)
    )
    return Effect.gen(function* () {
      const { url } = yield* NodeServer.listen({ port: 0 })
      const { error } = yield* Effect.flip(connect(url, "legacy", { authorization: "Bearer ada's" }))
      expect(String(error)).toContain("The token can no longer be checked")
    }).pipe(Effect.scoped, Effect.provide(onStore))
  })

  it.scopedLive("guards upgrades as it does requests, and closes on a frame past the limit", () =>
    Effect.gen(function* () {
      const { url } = yield* NodeServer.listen({ port: 0 })
      expect(yield* upgrade(url, "http://evil.example")).toBe(403)
      expect(yield* upgrade(`${url}x`)).toBe(404)
      const socket = (yield* upgrade(url)) as WebSocket
      expect(socket.protocol).toBe("mcp")
      expect(yield* upgrade(url)).toBe(503)
      socket.send("x".repeat(2000))
      expect(
        yield* Effect.async<number>((resume) => void socket.once("close", (code) => resume(Effect.succeed(code))))
      ).toBe(1009)
    }).pipe(Effect.provide(server([], { maxClients: 1, maxMessageBytes: 1000 })))
  )

  it.scopedLive("serves a request that offers an upgrade to something other than WebSocket", () =>
    Effect.gen(function* () {
      const { url } = yield* NodeServer.listen({ port: 0 })
      const headers = {
        connection: "Upgrade, HTTP2-Settings",
        upgrade: "h2c",
        "content-type": "application/json",
        accept: "application/json, text/event-stream"
      }
      const params = { protocolVersion: "2025-11-25", capabilities: {} }
      const post = () =>
        new Promise<IncomingMessage>((resolve, reject) =>
          request(url, { method: "POST", headers }, resolve)
            .on("error", reject)
            .end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }))
        ).then(text)
      // The second goes over the same connection.
      for (const _ of [1, 2]) expect(yield* Effect.promise(post)).toContain('"serverInfo"')
    }).pipe(Effect.provide(server([])))
  )

  it.scopedLive("takes the principal from its sign-in, and leaves other paths to other routes", () =>
    Effect.gen(function* () {
      yield* HttpRoutes.mount(yield* Server.Server, "/hello", HttpRoutes.fixed(HttpRoutes.text(200, "hello")))
      const { url } = yield* NodeServer.listen({ port: 0 })
      const client = yield* connect(url, "auto", { authorization: "Bearer ada's" })
      expect((yield* Effect.promise(() => client.callTool({ name: "who_am_i" }))).content).toMatchObject([
        { text: "ada" }
      ])
      expect(yield* upgrade(url)).toBe(401)
      expect((yield* Effect.promise(() => fetch(url))).status).toBe(401)
      expect((yield* Effect.promise(() => fetch(new URL("/hello", url)))).status).toBe(200)
    }).pipe(Effect.provide(server([whoAmI])), Effect.provideService(Authenticator.Authenticator, onlyAda))
  )
})

// This name for 127.0.0.1 does not count as loopback, so nothing is really exposed.
it.scopedLive.each([
  [true, false, "refuses", ""],
  [undefined, false, "listens", "without sign-in lets anyone"],
  [false, false, "listens", ""],
  [true, true, "listens", "plain HTTP"]
] as const)("beyond loopback, case %# of requireSignIn (%j)", ([requireSignIn, signsIn, does, warning]) =>
  Effect.gen(function* () {
    const logged: Array<unknown> = []
    const signIn = signsIn ? Layer.succeed(Authenticator.Authenticator, { authenticate: Effect.die }) : Layer.empty
    const did = yield* NodeServer.listen({ port: 0, host: "127.1", requireSignIn }).pipe(
      Effect.match({
        onSuccess: () => "listens",
        onFailure: ({ message }) => (/sign-in/.test(message) ? "refuses" : message)
      }),
      Effect.scoped,
      Effect.provide(Layer.provide(server([]), signIn)),
      Effect.provide(
        Logger.replace(
          Logger.defaultLogger,
          Logger.make(({ message }) => logged.push(message))
        )
      )
    )
    expect(did).toBe(does)
    expect(logged.flat()).toEqual(warning === "" ? [] : [expect.stringContaining(warning)])
  })
)

describe("the HttpApp", () => {
  const mount = Effect.gen(function* () {
    const mcp = yield* McpHttpApp.make({ principal: Effect.succeed("ada") })
    const router = HttpRouter.empty.pipe(
      HttpRouter.get("/", HttpServerResponse.text("mine")),
      HttpRouter.all("/api/mcp", mcp)
    )
    yield* HttpServer.serveEffect(router)
    return `${yield* HttpServer.addressFormattedWith(Effect.succeed)}/api/mcp`
  })
  const listener = NodeHttpServer.layer(createServer, { port: 0, host: "127.0.0.1" })

  it.live.each(["legacy", "auto"] as const)("serves the official client (%s) from a router of one's own", (mode) =>
    Effect.gen(function* () {
      const url = yield* mount
      const client = yield* connect(url, mode)
      const progress: Array<unknown> = []
      const call = () => client.callTool({ name: "who_am_i" }, { onprogress: (each) => progress.push(each) })
      expect((yield* Effect.promise(call)).content).toMatchObject([{ text: "ada" }])
      expect(progress).toHaveLength(1)
      const post = (init: RequestInit) => Effect.promise(() => fetch(url, { method: "POST", ...init }))
      const json = { "content-type": "application/json" }
      expect((yield* post({ headers: { origin: "http://evil.example" } })).status).toBe(403)
      expect((yield* post({ headers: json, body: " ".repeat(2000) })).status).toBe(413)
    }).pipe(Effect.scoped, Effect.provide([server([whoAmI], { maxMessageBytes: 1000 }), listener]))
  )

  it.live("makes callers sign in if the Server has an Authenticator", () =>
    Effect.gen(function* () {
      yield* HttpServer.serveEffect(yield* McpHttpApp.make())
      const url = yield* HttpServer.addressFormattedWith(Effect.succeed)
      expect((yield* Effect.promise(() => fetch(url))).status).toBe(401)
      const client = yield* connect(url, "auto", { authorization: "Bearer ada's" })
      const { content } = yield* Effect.promise(() => client.callTool({ name: "who_am_i" }))
      expect(content).toMatchObject([{ text: "ada" }])
    }).pipe(
      Effect.scoped,
      Effect.provide([server([whoAmI]), listener]),
      Effect.provideService(Authenticator.Authenticator, onlyAda)
    )
  )

  it.live("cancels a call whose client leaves", () =>
    Effect.gen(function* () {
      const [started, interrupted] = [yield* Deferred.make<void>(), yield* Deferred.make<void>()]
      const forever = Effect.andThen(Deferred.succeed(started, undefined), Effect.never)
      const wait = Tool.make({
        name: "wait",
        run: () => Effect.onInterrupt(forever, () => Deferred.succeed(interrupted, undefined))
      })
      yield* Effect.gen(function* () {
        const client = yield* connect(yield* mount, "auto")
        const leaving = new AbortController()
        const calling = client.callTool({ name: "wait" }, { signal: leaving.signal }).catch(() => "left")
        yield* started
        leaving.abort()
        yield* interrupted
        expect(yield* Effect.promise(() => calling)).toBe("left")
      }).pipe(Effect.scoped, Effect.provide([server([wait]), listener]))
    })
  )
})

it.scopedLive("does not listen when the Authenticator stands beside the Server, where nobody would ask it", () =>
  Effect.gen(function* () {
    const beside = Layer.merge(server([whoAmI]), Layer.succeed(Authenticator.Authenticator, onlyAda))
    const { message } = yield* Effect.flip(Effect.provide(NodeServer.listen({ port: 0 }), beside))
    expect(message).toContain("Provide that to Server.layer")
  })
)

it.live("quotes a port that is no number", () =>
  Effect.gen(function* () {
    const { message } = yield* Effect.flip(Effect.provide(NodeServer.serve({ port: "abc" }), server([])))
    expect(message).toContain("port 'abc'")
  })
)
