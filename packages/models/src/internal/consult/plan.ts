/** Shares out the window, `max_input_tokens` and `max_cost` between prompt and answer, and packs the prompt to fit. */
import type { Call } from "@signalbox/core/Call"
import { grouped } from "@signalbox/shared/Wording"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import type { Turn } from "../../Conversations.js"
import { ContextError, InvalidParameter, OverLimit } from "../../Errors.js"
import type { PromptTooLong } from "../../ModelError.js"
import type { ModelTool } from "../../ToolDispatcher.js"
import type { Checkpoint, Limits, Plan, Request, Room } from "./Consultation.js"
import * as Cost from "./cost.js"
import { draft, SYSTEM, verifyAlone } from "./draft.js"

type Turns = ReadonlyArray<Turn>
type Tools = ReadonlyArray<ModelTool>

/** Smaller limits than the catalogue's, after the provider said that a prompt was too long. */
interface Squeeze {
  readonly window: number | undefined
  readonly input: number
}

/** Fails, if the call's own limits are too low, with values for them that have been tried and fit. */
export const make = Effect.fnUntraced(function* (
  request: Request,
  turns: Turns,
  gatewayTools: Tools
): Effect.fn.Return<Plan, ContextError | InvalidParameter | OverLimit, Call> {
  const { adapter, blueprint } = request.model
  const { max_cost, max_input_tokens } = request.prompt
  if (max_cost !== undefined && blueprint.price === undefined && adapter.local !== true) {
    return yield* new InvalidParameter({
      message: `Model '${blueprint.id}' has no price, so max_cost cannot limit it and nothing was sent. Give max_input_tokens and max_tokens instead, or give the model a price under models.custom.`
    })
  }
  const fitted = yield* Effect.either(pack(request, turns, gatewayTools))
  if (Either.isRight(fitted)) return fitted.right
  const needs = (max_cost ?? max_input_tokens) === undefined ? {} : yield* whatWouldFit(request, turns, gatewayTools)
  return yield* Object.keys(needs).length === 0 ? fitted.left : overLimit(blueprint.id, request.prompt, needs)
})

/** Packs the prompt into the first room that holds it. */
export const pack = Effect.fnUntraced(function* (
  request: Request,
  turns: Turns,
  gatewayTools: Tools,
  squeeze?: Squeeze
): Effect.fn.Return<Plan, ContextError, Call> {
  const packInto = (room: Room) =>
    Effect.map(draft(request, turns, gatewayTools, room), (drafted) => limitOutput({ request, draft: drafted }, room))
  const { whole, rooms } = roomsFor(request, gatewayTools, squeeze)
  const [tighter, widest] = Arr.unappend(rooms)

  let withoutTools: Plan | undefined
  for (const room of [...Arr.fromNullable(whole), ...tighter]) {
    const plan = Option.getOrUndefined(yield* Effect.option(packInto(room)))
    if (plan === undefined || Cost.inputTokens(plan) > room.limit) continue
    if (room === whole && plan.draft.overflows) withoutTools = plan
    // All of a change is worth more than the tools to look around it.
    else return plan.draft.cutsChange && withoutTools?.draft.cutsChange === false ? withoutTools : plan
  }

  // Of a prompt that only seems too long for the window, the provider decides. The caller's limits are ours to keep.
  const plan = yield* packInto(widest)
  const input = Cost.inputTokens(plan)
  const cost = mostOfTurn(request, gatewayTools.length > 0, input, Cost.outputLimit(plan.request))
  if (input <= (request.prompt.max_input_tokens ?? input) && cost <= moneyOf(request)) return plan
  return yield* new ContextError({
    message: `The prompt takes about ${grouped(input)} tokens without any file that could be left out, which is more than the call's limits allow. Nothing was sent.`
  })
})

const DEFAULT_MAX_INPUT_TOKENS = 150_000

interface Rooms {
  /** Under `max_cost`, all that one request could take. It is used only if every file then fits. */
  readonly whole: Room | undefined
  /**
   * To be tried in order. The first does not grow as `max_tokens` shrinks, so that asking for a shorter answer never
   * buys a longer prompt. The others are for priority files that need more.
   */
  readonly rooms: Arr.NonEmptyArray<Room>
}

const roomsFor = (request: Request, gatewayTools: Tools, squeeze: Squeeze | undefined): Rooms => {
  const { model, options, params, prompt } = request
  const { maxOutputTokens, supportsMaxTokens, supportsTools } = model.blueprint.capabilities
  const cap = prompt.max_input_tokens ?? Number.POSITIVE_INFINITY
  const byDefault = options.maxInputTokens ?? DEFAULT_MAX_INPUT_TOKENS
  const widest = windowFor(request, params.max_tokens, squeeze)
  const window = Math.min(widest, windowFor(request, undefined, squeeze))
  const leastOutput = params.max_tokens ?? (supportsMaxTokens ? Cost.MIN_OUTPUT_TOKENS : maxOutputTokens)

  const money = moneyOf(request)

  const inputFor = (hasTools: boolean, output: number, most: number) => {
    const paid = Cost.affordable(money, most, (input) => mostOfTurn(request, hasTools, input, output))
    return Math.min(paid, cap)
  }
  /** Half of the money is kept for the answer, or as much as the answer can use. */
  const outputFor = (hasTools: boolean) => {
    const paid = Cost.affordable(money / 2, maxOutputTokens, (output) => mostOfTurn(request, hasTools, 0, output))
    return Math.max(paid, leastOutput)
  }
  const roomOf = (limit: number, searches: boolean): Room => {
    if (prompt.max_input_tokens === undefined && byDefault < limit) {
      return { limit, fill: byDefault, isSoft: true, searches, notice: heldByDefault(byDefault) }
    }
    const parameter = limit === cap ? "max_input_tokens" : "max_cost"
    return { limit, fill: limit, searches, notice: limit < window ? heldBy(parameter) : undefined }
  }

  const hasTools = gatewayTools.length > 0
  const single = roomOf(inputFor(hasTools, outputFor(hasTools), window), money === Number.POSITIVE_INFINITY)
  const usual = supportsTools ? roomOf(inputFor(true, outputFor(true), window), true) : single
  const utmost = { ...single, limit: inputFor(hasTools, leastOutput, widest), isSoft: false }
  const typicalOutput = Math.max(leastOutput, Math.min(outputFor(hasTools), Cost.TYPICAL_OUTPUT_TOKENS))
  const whole = roomOf(inputFor(hasTools, params.max_tokens ?? typicalOutput, window), false)

  const isSame = (a: Room, b: Room) => a.limit === b.limit && a.searches === b.searches && !a.isSoft === !b.isSoft
  return { whole: whole.fill > usual.fill ? whole : undefined, rooms: Arr.dedupeWith([usual, single, utmost], isSame) }
}

const heldBy = (parameter: string): string => `Not every file fits ${parameter}. Raise it to send more.`

const heldByDefault = (tokens: number): string =>
  `The prompt was filled to ${grouped(tokens)} tokens at most (models.maxInputTokens). Pass max_input_tokens to send more, or less.`

/** The tokens that the window leaves for input. Without `output`, the answer gets a third of it at most. */
const windowFor = ({ model }: Request, output: number | undefined, squeeze?: Squeeze): number => {
  const { contextWindow, maxOutputTokens } = model.blueprint.capabilities
  const window = Math.min(contextWindow, squeeze?.window ?? contextWindow)
  return Math.min(window - (output ?? Math.min(maxOutputTokens, Math.floor(window / 3))), squeeze?.input ?? window)
}

const moneyOf = ({ model, prompt }: Request): number =>
  (model.blueprint.price && prompt.max_cost) ?? Number.POSITIVE_INFINITY

/** With tools, `max_cost` must pay for two requests: their results go back with the whole prompt. */
const mostOfTurn = ({ model }: Request, hasTools: boolean, input: number, output: number): number =>
  Cost.most(model, input, output) + (hasTools ? Cost.mostAfterTools(model, input, output) : 0)

/** Under `max_cost`, a call without `max_tokens` gets one: what the money that the prompt has left pays for. */
const limitOutput = (plan: Plan, room: Room): Plan => {
  const { draft, request } = plan
  const { contextWindow, maxOutputTokens, supportsMaxTokens } = request.model.blueprint.capabilities
  if (request.params.max_tokens !== undefined || !supportsMaxTokens) return plan

  const hasTools = draft.tools.length > 0
  const input = hasTools ? room.limit : Cost.inputTokens(plan)
  const paid = Cost.affordable(moneyOf(request), maxOutputTokens, (output) =>
    mostOfTurn(request, hasTools, input, output)
  )
  if (paid === maxOutputTokens) return plan

  const max_tokens = Math.max(Cost.MIN_OUTPUT_TOKENS, Math.min(paid, contextWindow - input))
  const notice = `To stay within max_cost, the answer is limited to ${grouped(max_tokens)} tokens, reasoning included.`
  return {
    request: { ...request, params: { ...request.params, max_tokens: Math.min(max_tokens, maxOutputTokens) } },
    draft: max_tokens < Cost.TYPICAL_OUTPUT_TOKENS ? { ...draft, notices: [...draft.notices, notice] } : draft
  }
}

/** Enough of the files in folders to make a call worth repeating. */
const LEAST_FILL = 8000

/** Higher values for the call's limits, with which it fits. It fails as the call would fail without any. */
const whatWouldFit = Effect.fnUntraced(function* (request: Request, turns: Turns, gatewayTools: Tools) {
  const { max_cost, max_input_tokens } = request.prompt
  const { supportsMaxTokens } = request.model.blueprint.capabilities
  const window = windowFor(request, request.params.max_tokens)
  const least = yield* draft(request, turns, gatewayTools, { limit: window, fill: LEAST_FILL, searches: true })
  const { inputTokens, outputTokens } = Cost.estimate({ request, draft: least }).usage
  const output = request.params.max_tokens ?? (supportsMaxTokens ? outputTokens : Cost.outputLimit(request))

  for (let tokens = inputTokens * 1.05 + 300; tokens < Math.max(window, inputTokens) * 2; tokens *= 1.3) {
    const input = Math.ceil(tokens / 100) * 100
    const cost = Cost.rounded(mostOfTurn(request, gatewayTools.length > 0, input, output), Math.ceil)
    const needs: Limits = {
      ...(max_input_tokens !== undefined && max_input_tokens < input && { max_input_tokens: input }),
      ...(max_cost !== undefined && max_cost < cost && { max_cost: cost })
    }
    if (yield* Effect.isSuccess(pack(withLimits(request, needs), turns, gatewayTools))) return needs
  }
  return {}
})

export const withLimits = (request: Request, limits: Limits): Request => ({
  ...request,
  prompt: { ...request.prompt, ...limits }
})

/** `who` cannot be asked within the `given` limits, and can within `needs`. */
export const overLimit = (who: string, given: Limits, needs: Limits): OverLimit => {
  const names = Object.keys(needs) as Array<keyof Limits>
  const advice = names.map((name) => `${name} ${needs[name]}`).join(" and ")
  const limits = names.map((name) => `the ${name} of ${given[name]}`).join(" and ")
  return new OverLimit({
    needs,
    message: `What must go to ${who} (the question, any priority files, and room to answer) does not fit ${limits}, so nothing was sent. With ${advice} it would fit.`
  })
}

const TIGHTER_SHARE = 0.6

/** A smaller prompt than the one that was too long. With nothing to leave out but priority files, the error stands. */
export const tighten = Effect.fnUntraced(function* (
  request: Request,
  turns: Turns,
  gatewayTools: Tools,
  tooLong: Plan,
  error: PromptTooLong
): Effect.fn.Return<Plan, PromptTooLong, Call> {
  const size = Cost.inputTokens(tooLong)
  const squeeze = { window: error.limit, input: Math.floor(size * TIGHTER_SHARE) }
  const tighter = Option.getOrUndefined(yield* Effect.option(pack(request, turns, gatewayTools, squeeze)))
  if (tighter === undefined || Cost.inputTokens(tighter) >= size) return yield* error
  const notice = `${request.model.blueprint.id} found the prompt too long, so it was packed tighter and sent again.`
  return { ...tighter, draft: { ...tighter.draft, notices: [notice, ...tighter.draft.notices] } }
})

/**
 * The plan of a background run that an earlier process sent. Files may have changed or gone since, so the question and
 * its receipt are the saved ones. Packing again only brings back the tools that look files up, and may fail.
 */
export const resume = Effect.fnUntraced(function* (
  request: Request,
  turns: Turns,
  gatewayTools: Tools,
  { sent: { account, ...sent } }: Checkpoint
): Effect.fn.Return<Plan, never, Call> {
  const fresh = Option.getOrUndefined(yield* Effect.option(pack(request, turns, gatewayTools)))
  return {
    request: fresh?.request ?? request,
    draft: {
      ...sent,
      system: SYSTEM,
      history: [],
      tools: fresh?.draft.tools ?? gatewayTools,
      verify: fresh?.draft.verify ?? (yield* verifyAlone(request, turns)),
      notices: [...sent.notices, "Signalbox restarted meanwhile, and picked the provider's background run up again."],
      account: () => {
        const since = fresh?.draft.account?.().trail?.exposed ?? []
        const { receipt, trail } = account ?? {}
        return { receipt, trail: trail && { ...trail, exposed: [...new Set([...trail.exposed, ...since])] } }
      }
    }
  }
})
