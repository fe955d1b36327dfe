import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import { hasRole, mayDecidePause } from "@signalbox/core/Access"
import type { Identity } from "@signalbox/core/Authenticator"
import { type Pause, PauseController } from "@signalbox/core/PauseController"
import { printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Api, Visitor } from "../api/Api.js"
import { Forbidden, NotFound } from "../api/Refusal.js"
import * as Shapes from "../api/Shapes.js"
import { Setup } from "../Setup.js"
import { exactPayload, exactResponse } from "./exact.js"
import { asLines } from "./lines.js"

const filterOf = (visitor: Identity) => ({
  principal: hasRole(visitor, "viewer") || hasRole(visitor, "approver") ? undefined : visitor.principal
})

const shown = (visitor: Identity, pause: Pause): Shapes.Pause => ({
  ...pause,
  ...pause.message,
  // How a server is started is not for everybody who may call it.
  target: filterOf(visitor).principal === undefined ? pause.target : undefined,
  preview: printJson(pause.tool === undefined ? pause.message.params : pause.args).slice(0, 120),
  mayDecide: mayDecidePause(visitor, pause.principal)
})

const encodeRows = Schema.encodeSync(Schema.Array(Shapes.PauseRow))

const inFull = exactResponse(Shapes.Pause)

const refusal = (visitor: Identity, { principal }: Pause) =>
  new Forbidden({
    message:
      visitor.principal === principal
        ? "Deciding your own pause needs the admin role. Ask another person who has the approver role."
        : "Deciding a pause needs the approver role."
  })

export const layer = HttpApiBuilder.group(
  Api,
  "pauses",
  Effect.fnUntraced(function* (handlers) {
    const pauses = yield* PauseController
    const { user } = yield* Setup
    const listed = (read: typeof pauses.waiting) => (visitor: Identity) =>
      Effect.map(read({ ...filterOf(visitor), brief: true }), (found) => found.map((pause) => shown(visitor, pause)))
    const [waiting, ended] = [listed(pauses.waiting), listed(pauses.ended)]
    const find = Effect.fnUntraced(function* (id: string) {
      const visitor = yield* Visitor
      const pause = yield* pauses.get(id, filterOf(visitor))
      return pause === undefined ? yield* new NotFound({ message: "There is no such pause." }) : { visitor, pause }
    })
    // A store that fails ends the stream. The page then asks for the plain list, which says why.
    const watch = (visitor: Identity) =>
      pauses.changes.pipe(
        Stream.mapEffect(() => Effect.map(waiting(visitor), encodeRows)),
        Stream.catchAll(() => Stream.empty),
        asLines
      )
    return handlers
      .handle("waiting", () => Effect.flatMap(Visitor, waiting))
      .handle("watch", () => Effect.flatMap(Visitor, watch))
      .handle("ended", () => Effect.flatMap(Visitor, ended))
      .handle("one", ({ path }) => Effect.map(find(path.id), ({ visitor, pause }) => inFull(shown(visitor, pause))))
      .handle(
        "decide",
        Effect.fnUntraced(function* ({ path }) {
          const { visitor, pause } = yield* find(path.id)
          if (!mayDecidePause(visitor, pause.principal)) return yield* refusal(visitor, pause)
          const decision = yield* exactPayload(Shapes.Decision)
          return inFull(shown(visitor, yield* pauses.decide(pause.id, decision, { by: user ?? visitor.principal })))
        })
      )
  })
)
