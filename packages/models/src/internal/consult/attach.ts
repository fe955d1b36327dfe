/** The stage of a consultation that adds history, files and images to a draft. It is loaded on first use. */

import * as Path from "node:path"
import { isDeepStrictEqual } from "node:util"
import { Call } from "@signalbox/core/Call"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Turn } from "../../Conversations.js"
import { ContextError } from "../../Errors.js"
import { FileAccess, type Options } from "../../FileAccess.js"
import { FileIndex } from "../../FileIndex.js"
import { inputName, LocalCaller } from "../../LocalCaller.js"
import type { Part } from "../../Message.js"
import { isRemote, mayRead, withRoots } from "../context/access.js"
import * as Account from "../context/account.js"
import * as Compaction from "../context/compaction.js"
import { type Fitted, fitWindow, noteTokens } from "../context/fit.js"
import * as Guard from "../context/guard.js"
import * as Images from "../context/images.js"
import type { Attachments } from "../context/lookup/attachments.js"
import * as Lookup from "../context/lookup.js"
import { inWords, outline } from "../context/outline.js"
import * as Restrictions from "../context/restrictions.js"
import { type Survey, survey } from "../context/survey.js"
import { IMAGE_TOKENS, ofMessage } from "../context/tokens.js"
import { sortUnpacked, type Unpacked } from "../context/unpacked.js"
import { makeMemory } from "../memoryIndex.js"
import { briefOf } from "../review/brief.js"
import * as Diff from "./attachChange.js"
import type { Draft, Request, Room } from "./Consultation.js"
import { unscaledInputTokens } from "./cost.js"
import { verifier } from "./verify.js"

const LISTED = 8
const LISTED_IN_DRY_RUN = 100
const LISTED_IN_TURN = 500

/** Packing counts in plain estimates, and a room is in the model's own tokens. */
const unscaled = ({ tokenScale = 1 }: Request, room: Room): Room => ({
  ...room,
  limit: Math.floor(room.limit / tokenScale),
  fill: Math.floor(room.fill / tokenScale)
})

/** Past the configured default there is room for the question, the named files, and a third more for later. */
const budgetOf = ({ fill, isSoft, limit }: Room, found: Survey, turns: ReadonlyArray<Turn>, fixed: number): number => {
  if (!isSoft) return limit
  const { files, priority, wanted } = found
  // A conversation that was let have a larger prompt keeps it.
  const base = turns.reduce((most, { messages: [asked] }) => Math.max(most, asked ? ofMessage(asked) : 0), fill)
  const named = [...files.values()].filter((file) => file.named || priority.has(file.path) || wanted.has(file.path))
  // A token for each byte is more than a file takes.
  return Math.min(
    limit,
    named.reduce((sum, { size }) => sum + size, fixed + Math.ceil((base * 4) / 3))
  )
}

/** The configured access, without roots when this caller may not read the server's files. */
const accessFor = Effect.fnUntraced(function* (request: Request) {
  const { clientRoots, key, params, prompt } = request
  const service = yield* Effect.serviceOption(FileAccess)
  const access = Option.isSome(service) ? withRoots(yield* service.value.current, clientRoots) : undefined
  if (access !== undefined && mayRead(access, key.principal)) return access
  const namesFiles = prompt.context?.length || prompt.priority_context?.length || Diff.asksForChange(request)
  if (namesFiles || !(params.images ?? []).every(Images.isInline)) {
    const why = access?.roots.length
      ? "File context is off for remote callers, because paths would name files on the server. Its operator can set 'roots'."
      : "This server has no roots to read files from. They are set with 'roots' in its config."
    return yield* new ContextError({ message: `${why} Put the text in 'instructions', and give images as data: URLs.` })
  }
  return { ...access, roots: [] } satisfies Options
})

const NOT_YOURS = "Paths name files on the server, not on your machine. Put the text of your own in 'instructions'."

/** A path that is not found, or lies outside the roots, is most likely one of the remote caller's own. */
const locating = <A>({ key }: Request, work: Effect.Effect<A, ContextError>): Effect.Effect<A, ContextError> =>
  Effect.mapError(work, (error) =>
    isRemote(key.principal) ? new ContextError({ message: `${error.message}\n${NOT_YOURS}` }) : error
  )

/** This call's entries. Piped input is attached by a name that no file has. */
const entriesOf = Effect.fnUntraced(function* ({ prompt }: Request, { roots: [root] }: Guard.Guard) {
  const { context = [], priority_context: priority = [] } = prompt
  const { input: bytes } = yield* LocalCaller
  const name = bytes === undefined ? "" : inputName(bytes)
  if (bytes === undefined || root === undefined || !context.includes(name)) return { context, priority }
  return { context: context.filter((entry) => entry !== name), priority, input: { path: Path.join(root, name), bytes } }
})

/** A diff that came out empty, as from a wrong `git diff`, would otherwise pass for sent. */
const emptyNotices = (guard: Guard.Guard, { files, priority }: Survey): ReadonlyArray<string> => {
  const empty = [...priority].filter((path) => files.get(path)?.named && files.get(path)?.size === 0)
  return empty.length === 0 ? [] : [`Empty priority files: ${inWords(outline(empty.map(guard.name), LISTED))}.`]
}

/** The files that these diffs quote. Of the paths that a name may mean, restricted ones count beside the likeliest. */
const quotedIn = (guard: Guard.Guard, diffs: ReadonlyArray<string>): ReadonlyArray<string> => {
  const kept = diffs.flatMap((path) => guard.diffs.get(path)?.kept ?? [])
  return [...kept.flatMap(([likeliest]) => likeliest ?? []), ...Restrictions.witnesses(guard.options, kept.flat())]
}

const outcomeOf = (
  { model }: Request,
  room: Room,
  { left, packed }: Fitted,
  { change, files }: Survey,
  images: ReadonlyArray<string>,
  unpacked: Unpacked
): Account.Outcome => {
  const { supportsTools } = model.blueprint.capabilities
  const overflow = [...unpacked.searchable, ...packed.overflow]
  const searches = supportsTools && room.searches && left >= Lookup.MIN_TOKENS
  const reason = supportsTools ? "no room in the window" : "no room in the window, and this model cannot search"
  const unseen = overflow.filter((path) => !packed.excerpts.has(path))

  const isAttached = (path: string) => files.has(path) || unpacked.searchable.includes(path) || images.includes(path)
  const inPatch = [...(packed.patch?.added ?? [])].filter((path) => !isAttached(path))
  const isPatchNew = packed.patch?.framed !== undefined
  const sent = [...packed.sent.map(({ path }) => path), ...images, ...(isPatchNew ? inPatch : [])]
  const unchanged = [...new Set([...packed.unchanged, ...(isPatchNew ? [] : inPatch)])].filter(
    (path) => !sent.includes(path)
  )
  const whole = new Set([...sent, ...unchanged].filter((path) => !packed.excerpts.has(path)))
  const repository = [...(change?.readable ?? [])].filter((path) => !isAttached(path) && !whole.has(path))
  return {
    ...packed,
    sent,
    unchanged,
    searchable: searches ? [...overflow, ...repository] : [],
    withheld: new Map([
      ...[...(change?.withheld ?? [])].filter(([path]) => !isAttached(path)),
      // A log that was sent earlier may since have grown too large to pack.
      ...[...packed.withheld].filter(([path]) => !unpacked.searchable.includes(path)),
      ...unpacked.withheld,
      ...(searches ? [] : unseen.map((path) => [path, reason] as const))
    ])
  }
}

/** The model may look when some attached text is not in its prompt, or when history can tell it more. */
const lookupsFor = Effect.fnUntraced(function* (
  { model, params }: Request,
  room: Room,
  attachments: Attachments,
  seen: Lookup.Seen,
  outcome: Account.Outcome,
  left: number
) {
  const hasUnshown = outcome.searchable.length + outcome.excerpts.size > 0
  if (!model.blueprint.capabilities.supportsTools || !room.searches || left < Lookup.MIN_TOKENS) return []
  // Some models cannot keep to a schema while they have tools, so such a call gets none that it can do without.
  if (!hasUnshown && params.structured_output_schema !== undefined) return []
  return yield* Lookup.tools(yield* Call, attachments, seen, { room: left, hasUnshown })
})

const partsOf = (guard: Guard.Guard, { packed }: Fitted, outcome: Account.Outcome, budget: number): Array<Part> => {
  const note = Account.note(guard, { ...outcome, sent: packed.sent.map(({ path }) => path) }, noteTokens(budget))
  const framed = [...packed.sent, ...Arr.fromNullable(packed.patch?.framed)]
  return [
    ...framed.map(({ tokens: _, ...file }) => ({ type: "file", ...file }) as const),
    ...(note === "" ? [] : [{ type: "text", text: `${note}\n` } as const])
  ]
}

/** It stands apart from the question, which titles the conversation and is what searches and rules see. */
const briefParts = (
  { isReview, options }: Request,
  guard: Guard.Guard,
  guidelines: ReadonlyArray<string> = []
): Array<Part> =>
  isReview ? [{ type: "text", text: briefOf(guidelines.map(guard.name), options.review?.instructions) }] : []

const knownIn = ({ searchable, sent, unchanged }: Account.Outcome): ReadonlyArray<string> => [
  ...sent,
  ...unchanged,
  ...searchable
]

const hasAnyFile = (outcome: Account.Outcome, { change }: Survey): boolean =>
  knownIn(outcome).length + outcome.withheld.size > 0 || change !== undefined

const exposedIn = (turns: ReadonlyArray<Turn>): ReadonlyArray<string> =>
  turns.flatMap(({ trail }) => trail?.exposed ?? [])

/** For rules: every file that the model would see or could look up, or that these turns have shown. */
const filesOf = (
  guard: Guard.Guard,
  outcome: Account.Outcome,
  { change }: Survey,
  turns: ReadonlyArray<Turn>
): ReadonlyArray<string> => {
  const changed = change?.exposed.filter((path) => !change.omitted.has(path)) ?? []
  const known = [...changed, ...knownIn(outcome)]
  return [...new Set([...known, ...quotedIn(guard, known), ...exposedIn(turns)])].map(guard.name)
}

interface Attached {
  readonly found: Survey
  readonly diff: Diff.Attached
  readonly fitted: Fitted
  readonly outcome: Account.Outcome
  readonly attachments: Attachments
  readonly seen: Lookup.Seen
}

/** The receipt and the trail. Look-ups add to `attachments` and `seen`, so those are read when it is asked for. */
const accountOf = (
  { key, model, prompt, sources = [] }: Request,
  turns: ReadonlyArray<Turn>,
  { diff: { change, comparison }, fitted: { cut, packed }, found, outcome, seen, attachments }: Attached
): Pick<Draft, "account" | "longReceipt"> => {
  const { guard } = attachments
  const quoted = exposedIn(sources)
  const unsent = [...outcome.searchable, ...outcome.withheld.keys()]
  const named = unsent.filter((path) => Account.mayBeNamed(guard, outcome, path))
  const told = Account.asSeenBy(model.blueprint.id, turns, outcome)
  const hasFiles = hasAnyFile(outcome, found)
  const hasTrail = hasFiles || quoted.length > 0 || cut.lean > 0

  const receipt = (most = prompt.dry_run ? LISTED_IN_DRY_RUN : LISTED) => {
    // What is withheld from the change has lines of its own.
    const withheld = new Map([...attachments.withheld].filter(([path]) => !change?.omitted.has(path)))
    const ofFiles = {
      ...(isRemote(key.principal) && { onServer: true }),
      ...Account.receipt(guard, { ...told, withheld }, seen, most)
    }
    return change === undefined ? ofFiles : Diff.withChange(ofFiles, guard, change, packed, most * 3)
  }
  const trail = () => {
    const shown = [...(change?.exposed ?? []), ...outcome.sent, ...seen.exposed]
    const exposed = [...shown, ...quotedIn(guard, shown), ...quoted, ...Restrictions.witnesses(guard.options, named)]
    const { attachments } = found
    return {
      attachments,
      ...(change?.isAsked && { comparison }),
      roots: guard.roots,
      exposed: [...new Set(exposed)],
      cut
    }
  }
  return {
    account: () => ({ receipt: hasFiles ? receipt() : undefined, trail: hasTrail ? trail() : undefined }),
    longReceipt: () => {
      const long = receipt(LISTED_IN_TURN)
      return isDeepStrictEqual(long, receipt()) ? undefined : long
    }
  }
}

const build = Effect.fnUntraced(function* (
  request: Request,
  turns: ReadonlyArray<Turn>,
  bare: Draft,
  room: Room
): Effect.fn.Return<Draft, ContextError, Call | FileIndex> {
  const { model, params, prompt } = request
  const access = yield* accessFor(request)
  const guard = Guard.make(access, model.adapter.provider)
  const { sources = [] } = request
  yield* Restrictions.check(access, model.adapter.provider, [...turns, ...sources])
  const earlier = turns.flatMap(({ trail }) => trail?.attachments ?? [])
  const surveyed = yield* locating(request, survey(guard, { ...(yield* entriesOf(request, guard)), earlier }))
  const diff = yield* Diff.attach(request, turns, guard, surveyed.asked)
  const { change } = diff
  const found = { ...surveyed, change }
  const pictures = model.blueprint.capabilities.supportsImages ? found.images : []
  const images = yield* locating(
    request,
    Images.load(guard, model.adapter, [...(params.images ?? []), ...pictures.map(guard.name)])
  )

  const brief = ofMessage({ role: "user", parts: briefParts(request, guard, change?.guidelines) })
  const fixed = unscaledInputTokens({ request, draft: bare }) + images.length * IMAGE_TOKENS + brief
  const budget = budgetOf(room, found, turns, fixed)
  const { fill } = room
  const fitted = yield* fitWindow({
    model,
    turns,
    guard,
    survey: found,
    question: prompt.instructions,
    images,
    budget,
    fill,
    fixed
  })
  const unpacked = yield* sortUnpacked(guard, found, model.blueprint.capabilities)
  const outcome = outcomeOf(
    request,
    room,
    fitted,
    found,
    images.flatMap(({ path }) => path ?? []),
    unpacked
  )
  const pointless = Account.noneShown(guard, outcome, found.asked)
  if (pointless !== undefined) return yield* pointless
  const candidates = [...found.files.keys(), ...found.large.keys(), ...(change?.readable ?? [])]
  const paths = new Set(candidates.filter((path) => !outcome.withheld.has(path)))
  const attachments = { guard, paths, withheld: new Map(outcome.withheld) }
  const seen = Lookup.nothingSeen()
  const lookups = yield* lookupsFor(request, room, attachments, seen, outcome, fitted.left)

  const overflows = fitted.packed.overflow.length + (fitted.packed.patch?.leftOut.length ?? 0) > 0
  const guidelines = change?.guidelines.filter((path) => [...outcome.sent, ...outcome.unchanged].includes(path))
  const parts = [...partsOf(guard, fitted, outcome, budget), ...images, ...briefParts(request, guard, guidelines)]
  const scope = { guard, paths, ...Diff.scopeOf(diff) }
  return {
    ...bare,
    history: fitted.history.messages,
    message: { role: "user", parts: [...parts, ...bare.message.parts] },
    tools: [...lookups, ...bare.tools],
    files: filesOf(guard, outcome, found, [...sources, ...turns]),
    overflows: overflows || unpacked.searchable.length > 0 || change !== undefined,
    cutsChange: (fitted.packed.patch?.leftOut.length ?? 0) > 0,
    notices: [
      ...fitted.history.notices,
      ...found.notices,
      ...diff.notices,
      ...emptyNotices(guard, found),
      ...(room.notice !== undefined && overflows && (turns.length === 0 || fitted.packed.missesWanted)
        ? [room.notice]
        : []),
      ...(fitted.cut.lean > 0 ? [Compaction.notice(model.blueprint.id, fitted.cut)] : [])
    ],
    ...accountOf(request, turns, { found, diff, fitted, outcome, attachments, seen }),
    verify: verifier(request, scope, fitted.history.messages, hasAnyFile(outcome, found))
  }
})

/** `bare` holds the system prompt, the question and the gateway tools. Without a FileIndex, one lasts for this call. */
export const attach = (
  request: Request,
  turns: ReadonlyArray<Turn>,
  bare: Draft,
  room: Room
): Effect.Effect<Draft, ContextError, Call> =>
  Effect.provideServiceEffect(
    build(request, turns, bare, unscaled(request, room)),
    FileIndex,
    Effect.map(Effect.serviceOption(FileIndex), Option.getOrElse(makeMemory))
  )

export const changeOf = (request: Request) =>
  Diff.asksForChange(request)
    ? Effect.flatMap(accessFor(request), (access) => Diff.read(request, access))
    : Effect.succeed(undefined)

export const verifierWithoutFiles = Effect.fnUntraced(function* (request: Request, turns: ReadonlyArray<Turn>) {
  const access = yield* Effect.orElseSucceed(accessFor(request), () => ({ roots: [] }))
  const guard = Guard.make(access, request.model.adapter.provider)
  const scope = { guard, paths: new Set<string>(), ...Diff.scopeOf({ notices: [] }) }
  return verifier(
    request,
    scope,
    turns.flatMap(({ messages }) => messages),
    false
  )
})
