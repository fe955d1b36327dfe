import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import * as OpenApi from "@effect/platform/OpenApi"
import { hasRole } from "@signalbox/core/Access"
import { SessionManager } from "@signalbox/core/SessionManager"
import { version } from "@signalbox/shared/version"
import * as SqlUpstreams from "@signalbox/store/SqlUpstreams"
import * as Effect from "effect/Effect"
import { Api, Visitor } from "../api/Api.js"
import { Forbidden } from "../api/Refusal.js"
import type { Health } from "../api/Shapes.js"
import { Setup } from "../Setup.js"
import { ownUnlessViewer } from "./signIn.js"

const upstreams = Effect.gen(function* () {
  if (!hasRole(yield* Visitor, "viewer")) {
    return yield* new Forbidden({ message: "A server's log can show anybody's calls, so it needs the viewer role." })
  }
  const reports = yield* SqlUpstreams.list<Health>()
  return reports.flatMap(({ servers, ...process }) => servers.map((server) => ({ ...server, ...process })))
})

export const layer = HttpApiBuilder.group(
  Api,
  "status",
  Effect.fnUntraced(function* (handlers) {
    const { user } = yield* Setup
    const sessions = yield* SessionManager
    return handlers
      .handle("me", () => Effect.map(Visitor, (visitor) => ({ ...visitor, team: user === undefined, version })))
      .handle("sessions", () =>
        Effect.map(Effect.flatMap(ownUnlessViewer, sessions.list), (found) => found.toReversed())
      )
      .handle("upstreams", () => upstreams)
      .handle("openapi", () => Effect.sync(() => OpenApi.fromApi(Api.annotate(OpenApi.Version, version))))
  })
)
