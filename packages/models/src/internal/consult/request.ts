/** From validated arguments to a Request: CapabilityValidator, ParameterRouter, then the adapter's own rules. */

import { Call, localPrincipal } from "@signalbox/core/Call"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import type { Model } from "../../Catalogue.js"
import type { Conversations } from "../../Conversations.js"
import { InvalidParameter } from "../../Errors.js"
import * as CapabilityValidator from "../CapabilityValidator.js"
import { randomId } from "../ids.js"
import * as ParameterRouter from "../ParameterRouter.js"
import { pricedToday } from "../prices.js"
import { keyOf } from "../project.js"
import type { Request } from "./Consultation.js"
import * as Changes from "./changes.js"
import * as TokenScale from "./tokenScale.js"

export type Setting = Pick<Request, "options" | "isOwnTool" | "clientRoots" | "changes">

export const newSessionId = (): string => randomId(12)

export const prepare = Effect.fnUntraced(function* (
  listed: Model,
  values: Readonly<Record<string, unknown>>,
  setting: Setting
): Effect.fn.Return<Request, InvalidParameter | StoreError, Call | Conversations> {
  const inspected = yield* listed.adapter.inspect?.(listed.blueprint) ?? Effect.succeed(listed.blueprint)
  const model = yield* pricedToday({ ...listed, blueprint: inspected })
  const { adapter, blueprint, parameters } = model
  yield* CapabilityValidator.validate(blueprint, parameters, values)
  const routed = ParameterRouter.route(blueprint, parameters, values)
  const objection = adapter.validate?.(routed.adapter, blueprint)
  if (objection !== undefined) return yield* new InvalidParameter({ message: objection })
  const { principal } = (yield* Call).caller
  if (adapter.isPersonal && principal !== localPrincipal) {
    const message = `Model '${blueprint.id}' uses the sign-in of the person who runs this server, and is for that person alone. Choose another from list_models.`
    return yield* new InvalidParameter({ message })
  }
  const { session_id: named } = routed.session
  const key = named
    ? yield* keyOf(setting.options, principal, String(named))
    : { principal, project: setting.options.project, id: newSessionId() }
  return {
    ...setting,
    changes: setting.changes ?? Changes.make(),
    model,
    tokenScale: yield* TokenScale.read(model),
    key,
    isNamed: Boolean(named),
    // Registration has checked that every adapter's Schema includes the base parameters.
    prompt: routed.prompt as Request["prompt"],
    params: routed.adapter,
    session: routed.session
  }
})
