/** Corrects token estimates for one model by what its provider has reported. Most tokenizers are not public. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Model } from "../../Catalogue.js"
import { FileIndex } from "../../FileIndex.js"
import { type Plan, promptOf } from "./Consultation.js"
import * as Cost from "./cost.js"

/** In a shorter prompt, what the provider adds around the messages would count for too much. */
const MIN_TOKENS = 2_000
/** No tokenizer is this far from the estimate. Such a count is of a prompt that was cut, or of something else. */
const [LOWEST, HIGHEST] = [0.5, 3]
/** The next prompt may be of another kind. */
const MARGIN = 1.1
/** A scale that moved with every call would change each prompt a little, and spoil the provider's cache. */
const STEPS = 20
/** Other scripts are estimated far on the high side, so a prompt with more of them says nothing about code. */
const MAX_BYTES_PER_CHARACTER = 1.03

const keyOf = ({ adapter, blueprint }: Model): string => JSON.stringify([adapter.provider, blueprint.id])

const warn = ({ message }: { readonly message: string }) => Effect.logWarning(message)

/** What to multiply an estimate by; `undefined` until the model's provider has reported a count. */
export const read = Effect.fnUntraced(function* (model: Model): Effect.fn.Return<number | undefined> {
  const index = yield* Effect.serviceOption(FileIndex)
  if (Option.isNone(index)) return undefined
  return yield* Effect.catchAll(index.value.tokenScale(keyOf(model)), (error) => Effect.as(warn(error), undefined))
})

/** `reported` is the input of the plan's first request. The scale rises at once, and falls by halves. */
export const learn = Effect.fnUntraced(function* (plan: Plan, reported: number): Effect.fn.Return<void> {
  const { model, params, tokenScale } = plan.request
  const index = yield* Effect.serviceOption(FileIndex)
  const parts = promptOf(plan.draft).messages.flatMap((message) => (message.role === "user" ? message.parts : []))
  // The provider's count includes the pages that it found, and images at a price of its own.
  if (Option.isNone(index) || params.web_search || parts.some(({ type }) => type === "image")) return

  const estimated = Cost.unscaledInputTokens(plan)
  const ratio = reported / estimated
  if (estimated < MIN_TOKENS || ratio < LOWEST || ratio > HIGHEST) return
  const text = parts.map((part) => (part.type === "image" ? "" : part.text)).join("")
  const needed = ratio * MARGIN
  if (needed < (tokenScale ?? 1) && Buffer.byteLength(text) > text.length * MAX_BYTES_PER_CHARACTER) return

  const scale = Math.ceil(Math.max(needed, ((tokenScale ?? needed) + needed) / 2) * STEPS) / STEPS
  if (scale !== tokenScale) yield* Effect.catchAll(index.value.setTokenScale(keyOf(model), scale), warn)
})
