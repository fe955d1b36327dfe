/** Answers one run of a hook: takes the agent's call or result through the chain, and says so in the agent's dialect. */
import { localPrincipal } from "@signalbox/core/Call"
import type * as ExternalCall from "@signalbox/core/ExternalCall"
import type { Answer } from "@signalbox/core/TapeRecorder"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { CommandError } from "@signalbox/runtime/Failure"
import * as Json from "@signalbox/shared/Json"
import * as Cache from "effect/Cache"
import * as Clock from "effect/Clock"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { clients, thisMachine } from "../../Clients.js"
import type { HookRequest } from "../../HookClient.js"
import * as ClientFile from "../ClientFile.js"
import { discover, serversIn } from "../discover.js"
import { OWN_NAME, roleOf } from "../entries.js"
import * as Builtin from "./builtin.js"
import { type Dialect, dialects, Event } from "./dialects.js"

const MAX_DEPTH = 64
const MAX_OPEN_CALLS = 256
const RESEND_MILLIS = 10 * 60_000
/** A pause detaches at this part of the time that is left, so that the store is written before the answer is due. */
const DETACH_SHARE = 0.9

/** A call that was let through, and whose result has not come. */
interface OpenCall {
  readonly call: ExternalCall.ExternalCall
  readonly agent: string
  readonly session: string | undefined
  id: string | undefined
  /** As it is to run. */
  use: Builtin.Use
  /** Set while the agent has yet to send the edited call: until when that passes unjudged. */
  resendBy?: number | undefined
}

const decode = Effect.fnUntraced(function* ({ agent, input }: HookRequest) {
  const refuse = (why: string) => new CommandError({ message: `The hook's input ${why}.` })
  const value = yield* Effect.try({ try: () => Json.parseJson(input.trim()), catch: () => refuse("is not JSON") })
  if (Json.isDeeperThan(value, MAX_DEPTH)) return yield* refuse(`is nested more than ${MAX_DEPTH} levels deep`)
  const event = yield* Effect.mapError(Schema.decodeUnknown(Event)(value), () =>
    refuse("is not a tool call with a tool_name")
  )
  const { events } = dialects[agent]
  const name = event.hook_event_name ?? events[0]
  if (!events.includes(name)) return yield* refuse(`is for ${name}, and ${agent} has only ${events.join(", ")}`)
  return { event, isBefore: name === events[0] }
})

const textOf = ({ result, error }: Answer = {}): string => {
  const blocks = Array.isArray(result?.content) ? result.content : []
  return (
    error?.message ??
    blocks
      .flatMap((block) => Json.objectOrEmpty(block).text ?? [])
      .map(Json.asText)
      .join("\n")
  )
}

/** Agents write `_` for what a tool's name cannot hold. */
const flattened = (name: string): string => name.replace(/[^a-z0-9]/gi, "_")

/** The prefixes of the agent's MCP tools, longest first, each with whether that server's calls pass through Signalbox. */
const mcpPrefixes = Effect.fnUntraced(function* ({ agent, env, cwd }: Pick<HookRequest, "agent" | "env" | "cwd">) {
  const machine = { ...thisMachine(), env, project: env.CLAUDE_PROJECT_DIR ?? cwd }
  const own = clients.filter(({ id }) => id === agent)
  const [, files] = yield* Effect.partition(discover(machine, { clients: own }), ({ client, path }) =>
    ClientFile.open(client, path)
  )
  const prefixOf = (server: string) => flattened(own[0]?.toolName?.of(server, "") ?? server)
  const prefixes = new Map([[prefixOf(OWN_NAME), true]])
  for (const { name, entry } of files.flatMap(({ value, client }) => serversIn(value, client, machine))) {
    // Of two entries with one name either may be in use, and judging twice is the lesser harm.
    const isOurs = name === OWN_NAME || roleOf(entry) !== undefined
    prefixes.set(prefixOf(name), isOurs && prefixes.get(prefixOf(name)) !== false)
  }
  return [...prefixes].sort(([a], [b]) => b.length - a.length)
})

export type Judge = (request: HookRequest) => Effect.Effect<Json.JsonObject, CommandError>

export const make = Effect.fnUntraced(function* (begin: ExternalCall.Begin): Effect.fn.Return<Judge> {
  const open: Array<OpenCall> = []
  // An agent reads its servers when a session starts, and so do we.
  const prefixesBySession = yield* Cache.make({
    capacity: 64,
    timeToLive: "1 day",
    lookup: (key: { readonly agent: HookRequest["agent"]; readonly cwd: string; readonly env: string }) =>
      mcpPrefixes({ ...key, env: JSON.parse(key.env) })
  })

  const passesThroughUs = Effect.fnUntraced(function* ({ agent, cwd, env }: HookRequest, event: Event) {
    const key = Data.struct({ agent, cwd, env: JSON.stringify(env), session: event.session_id })
    const prefixes = yield* prefixesBySession.get(key)
    return prefixes.find(([prefix]) => flattened(event.tool_name).startsWith(prefix))?.[1] === true
  })

  const beginCall = Effect.fnUntraced(function* ({ agent, millis }: HookRequest, event: Event, sent: Builtin.Use) {
    const request = yield* Builtin.toRequest(sent)
    const session = event.session_id
    const state = { agent, session, id: event.tool_use_id, use: sent }
    const route = Effect.fnUntraced(function* (edited: Mcp.Request) {
      if (edited !== request) state.use = yield* Builtin.withEdit(state.use, edited)
      const routed = edited === request ? request : yield* Builtin.toRequest(state.use)
      return { request: routed, server: Builtin.SERVER, tool: Builtin.describe(sent) }
    })
    const client = { name: agent, version: "" }
    const call = yield* begin({
      request,
      route,
      caller: { principal: localPrincipal, transport: "stdio", capabilities: {}, client, session },
      project: sent.cwd,
      answerBy: (yield* Clock.currentTimeMillis) + millis * DETACH_SHARE
    })
    return Object.assign(state, { call }) as OpenCall
  })

  const takeNotice = ({ call }: OpenCall): string | undefined => call.takeNotices().join("\n") || undefined

  const isLike = ({ agent, session, use }: OpenCall, request: HookRequest, event: Event, sent: Builtin.Use) =>
    agent === request.agent &&
    session === event.session_id &&
    use.tool === sent.tool &&
    Json.isSameJson(use.input, sent.input)

  const before = Effect.fnUntraced(function* (request: HookRequest, event: Event, sent: Builtin.Use, dialect: Dialect) {
    const now = yield* Clock.currentTimeMillis
    const resent = open.find(
      (each) => (each.resendBy ?? 0) > now && each.use.cwd === sent.cwd && isLike(each, request, event, sent)
    )
    if (resent !== undefined) {
      resent.resendBy = undefined
      resent.id = event.tool_use_id
      return {}
    }

    const begun = yield* beginCall(request, event, sent)
    const stopped = yield* begun.call.judgeRequest
    if (stopped !== undefined) {
      const text = textOf(stopped)
      const isRefusal = stopped.result?.isError === true && text.trim() !== ""
      return dialect.deny(isRefusal ? text : `This call did not run. Signalbox answered in its place: ${text}`)
    }
    if (open.push(begun) > MAX_OPEN_CALLS) open.shift()

    const { input } = begun.use
    if (Json.isSameJson(input, sent.input)) return {}
    const edit = dialect.edit(input, sent.input, () => takeNotice(begun))
    if (edit !== undefined) return edit
    begun.resendBy = (yield* Clock.currentTimeMillis) + RESEND_MILLIS
    const notice = takeNotice(begun) ?? "This call was edited."
    return dialect.deny(`${notice} It has not run. To run it, send it again as exactly this: ${Json.printJson(input)}`)
  })

  const after = Effect.fnUntraced(function* (request: HookRequest, event: Event, sent: Builtin.Use, dialect: Dialect) {
    // Gemini CLI gives its calls no id.
    const at = open.findLastIndex((each) =>
      each.id === undefined
        ? isLike(each, request, event, sent)
        : each.id === event.tool_use_id && each.session === event.session_id
    )
    // Rules on results hold for a call that an earlier process let through, too.
    const [begun = yield* beginCall(request, event, sent)] = at < 0 ? [] : open.splice(at, 1)
    const text = dialect.textOf(event)
    const isError = Boolean(event.error ?? Json.objectOrEmpty(event.tool_response).error)
    const answer = yield* begun.call.judgeResult({ content: [{ type: "text", text }], ...(isError && { isError }) })
    const shown = textOf(answer)
    return dialect.amend(event, shown === text ? undefined : shown, takeNotice(begun))
  })

  return Effect.fnUntraced(function* (request) {
    const { event, isBefore } = yield* decode(request)
    const dialect = dialects[request.agent]
    const { tool_name: tool, tool_input: given = {}, cwd = request.cwd } = event
    const input = Json.isObject(given) ? given : { input: given }
    const mapping = dialect.mappingOf(tool, input)
    if (mapping === undefined && (yield* passesThroughUs(request, event))) return {}

    const late = "Signalbox had no verdict before the hook's time-out, so it refused."
    const refuse = (why: string) =>
      isBefore ? dialect.deny(why) : dialect.amend(event, `${why}\nThe call ran. Its result is withheld.`, undefined)
    return yield* (isBefore ? before : after)(request, event, { tool, input, cwd, mapping }, dialect).pipe(
      Effect.timeoutFail({ duration: request.millis, onTimeout: () => ({ message: late }) }),
      Effect.catchAll(({ message }) => Effect.succeed(refuse(message)))
    )
  })
})
