/** "Try a tool": a client in this process, under the visitor's name, whose calls take the same path as an agent's. */

import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import type { Identity } from "@signalbox/core/Authenticator"
import * as Client from "@signalbox/core/Client"
import { inProcess } from "@signalbox/core/InProcess"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Revision from "@signalbox/protocol/Revision"
import { version } from "@signalbox/shared/version"
import * as Effect from "effect/Effect"
import * as Mailbox from "effect/Mailbox"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Api, Visitor } from "../api/Api.js"
import { clientName } from "../api/constants.js"
import { Unavailable } from "../api/Refusal.js"
import { type CallEvent, Tool, ToolCall } from "../api/Shapes.js"
import { Setup } from "../Setup.js"
import { exactPayload, exactResponse } from "./exact.js"
import { asLines } from "./lines.js"

const describe = ({ message, progress, total }: Mcp.Progress): string =>
  message ?? (total === undefined ? `${progress}` : `${progress} of ${total}`)

export const layer = HttpApiBuilder.group(
  Api,
  "tools",
  Effect.fnUntraced(function* (handlers) {
    const { server, user } = yield* Setup
    // The link's token makes an admin of the console only. To rules, its holder is like any other local caller.
    const connect = (visitor: Identity) =>
      Effect.flatMap(server, (serving) =>
        Client.connect(inProcess(serving, user === undefined ? visitor : visitor.principal), {
          clientInfo: { name: clientName, version },
          // Finding the revision would run against a timer, which a busy machine can lose.
          revision: Revision.modern,
          // A model or a pause may take long, and the person at the page can cancel.
          timeout: "7 days"
        })
      )

    const call = Effect.fnUntraced(function* (visitor: Identity, { name, arguments: args }: typeof ToolCall.Type) {
      const events = yield* Mailbox.make<CallEvent>({ capacity: 16, strategy: "sliding" })
      const onProgress = (update: Mcp.Progress) => Effect.asVoid(events.offer({ progress: describe(update) }))
      yield* Effect.flatMap(connect(visitor), (client) => client.callTool(name, args, { onProgress })).pipe(
        Effect.match({ onSuccess: (result) => ({ result }), onFailure: ({ message }) => ({ error: message }) }),
        Effect.flatMap((last) => events.offer(last)),
        Effect.ensuring(events.end),
        Effect.interruptible,
        Effect.forkScoped
      )
      const keepAlive = Stream.as(Stream.tick("15 seconds"), {})
      return Stream.merge(Mailbox.toStream(events), keepAlive, { haltStrategy: "left" })
    })

    return handlers
      .handle("list", () =>
        Effect.flatMap(Visitor, connect).pipe(
          Effect.flatMap((client) => client.listTools),
          Effect.map(exactResponse(Schema.Array(Tool))),
          Effect.mapError(({ message }) => new Unavailable({ message })),
          Effect.scoped
        )
      )
      .handle("call", () =>
        Effect.flatMap(Effect.all([Visitor, exactPayload(ToolCall)]), ([visitor, payload]) =>
          asLines(Stream.unwrapScoped(call(visitor, payload)))
        )
      )
  })
)
