import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { expect, it, vi } from "@effect/vitest"
import * as TokenStore from "@signalbox/core/TokenStore"
import * as Effect from "effect/Effect"
import * as Gateway from "../src/Gateway.js"
import type { Upstream } from "../src/Upstream.js"

const errorOf = (target: Upstream["target"]) =>
  Gateway.make({ upstreams: [{ name: "s", target }] }).pipe(
    Effect.flatMap((gateway) => gateway.check),
    Effect.map(([health]) => health?.error),
    Effect.scoped,
    Effect.provide(TokenStore.layerMemory)
  )

it.live("starts a program, and conceals the password of the proxy that it inherits", () =>
  Effect.gen(function* () {
    const args = ["-e", "console.error(process.env.ALL_PROXY)"]
    vi.stubEnv("ALL_PROXY", "ann:letmein@127.0.0.1:1")
    const error = yield* errorOf({ command: process.execPath, args })
    vi.unstubAllEnvs()
    expect(error).toContain("ann:[redacted]@127.0.0.1:1")
  })
)

it.scopedLive.each([false, true])("says how to sign in to a URL, with only harmless scopes (sse: %s)", (sse) =>
  Effect.gen(function* () {
    const challenge = 'Bearer error="insufficient_scope", scope="write $(evil)"'
    const server = createServer((_, response) => response.writeHead(403, { "www-authenticate": challenge }).end())
    yield* Effect.acquireRelease(
      Effect.promise(() => new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve))),
      () => Effect.sync(() => server.close().closeAllConnections())
    )
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
    expect(yield* errorOf({ url, sse, oauth: { command: "login s" } })).toMatch(/Run: login s --scope "write"$/)
  })
)
