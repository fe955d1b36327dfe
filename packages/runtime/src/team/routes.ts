/** The routes for those who run the server: /healthz, /readyz and /metrics. */

import type { Head, Response } from "@signalbox/core/HttpEndpoint"
import { errorResponse } from "@signalbox/core/HttpEndpoint"
import { Server } from "@signalbox/core/Server"
import { NodeResponder } from "@signalbox/node/NodeResponder"
import type { HttpOptions } from "@signalbox/node/NodeServer"
import { Database } from "@signalbox/store/Database"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import { Settings } from "../Settings.js"

const text = (status: number, body: string, type = "text/plain"): Response => ({
  status,
  headers: { "content-type": `${type}; charset=utf-8`, "cache-control": "no-store" },
  body
})

export const openRoutes = Effect.gen(function* () {
  const server = yield* Server
  const { sql, read } = yield* Database
  const { metrics } = yield* (yield* Settings).current
  const scraping = metrics ? (yield* Effect.promise(() => import("./telemetry/scrape.js"))).scrape : undefined
  const context = yield* Effect.context<Effect.Effect.Context<NonNullable<typeof scraping>>>()
  const fork = yield* Effect.interruptible(FiberSet.makeRuntime())

  // Anybody may ask, so the store is asked once a second at most.
  const storeAnswers = yield* Effect.cachedWithTTL(
    Effect.isSuccess(Effect.timeout(Effect.disconnect(read(sql`SELECT 1 FROM leases LIMIT 1`)), "2 seconds")),
    "1 second"
  )

  const readiness = Effect.gen(function* () {
    if ((yield* server.load).isStopping) return text(503, "stopping\n")
    return (yield* storeAnswers) ? text(200, "ready\n") : text(503, "the store does not answer\n")
  })

  const metricsPage = (head: Head): Effect.Effect<Response> => {
    if (scraping === undefined) return Effect.succeed(errorResponse(404, 'Metrics are off. Set "metrics": true.'))
    const page = Effect.map(Effect.provide(scraping, context), (body) => text(200, body, "text/plain; version=0.0.4"))
    return server.signIn === undefined ? page : Effect.merge(Effect.andThen(server.signIn.admit(head), page))
  }

  const answer = (head: Head, isForeign: boolean): Effect.Effect<Response> | undefined => {
    const [path] = head.url.split("?", 1)
    if (path === "/healthz") return Effect.succeed(text(200, "ok\n"))
    if (path === "/readyz") return readiness
    // Without sign-in, only the Host check keeps web pages away from the metrics.
    return path === "/metrics" && (server.signIn !== undefined || !isForeign) ? metricsPage(head) : undefined
  }

  const routes: HttpOptions["openRoutes"] = ({ method, url = "", headers }, response, isForeign) => {
    const answering = method === "GET" || method === "HEAD" ? answer({ method, url, headers }, isForeign) : undefined
    if (answering !== undefined) fork(Effect.map(answering, (whole) => new NodeResponder(response).respond(whole)))
    return answering !== undefined
  }
  return routes
})
