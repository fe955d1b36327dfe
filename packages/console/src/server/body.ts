import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import { HttpApiDecodeError } from "@effect/platform/HttpApiError"
import type * as Request from "@effect/platform/HttpServerRequest"
import { explainAll } from "@signalbox/core/SchemaJson"
import { isDeeperThan, objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import { Api } from "../api/Api.js"
import { Invalid, TooLarge } from "../api/Refusal.js"

const maxBodyBytes = 8 * 1024 * 1024
const maxDepth = 100

/** HttpApi would take a body of any size, and answer broken JSON with 500. */
export const checkBody = Effect.fnUntraced(function* (request: Request.HttpServerRequest) {
  const { "content-length": length, "content-type": type = "" } = request.headers
  if (length === undefined || !/^application\/json\s*(;|$)/i.test(type)) {
    return yield* new Invalid({ message: "Send JSON, with Content-Type: application/json and a Content-Length." })
  }
  if (Number(length) > maxBodyBytes) return yield* new TooLarge({ message: "A request may be 8 MiB at most." })
  const body = yield* Effect.mapError(request.json, () => new Invalid({ message: "The body is not valid JSON." }))
  if (isDeeperThan(body, maxDepth)) return yield* new Invalid({ message: `JSON may be ${maxDepth} deep at most.` })
  // Schema makes a string of a union's tag, which throws for some objects.
  if (typeof objectOrEmpty(body)._tag === "object") return yield* new Invalid({ message: "_tag must be a string." })
})

/** HttpApi's own account of a request that does not fit can be a page long. */
export const layerMisfits: Layer.Layer<never> = HttpApiBuilder.middleware(
  Api,
  Effect.catchIf(
    (error: unknown) => error instanceof HttpApiDecodeError,
    ({ issues }) => new Invalid({ message: explainAll(issues, []) })
  )
)
