/** Whether a caller may name the server's files, and in which folders. */
import * as Path from "node:path"
import { fileURLToPath } from "node:url"
import { Call, type Caller, localPrincipal } from "@signalbox/core/Call"
import * as Input from "@signalbox/core/Input"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { FileAccess, type Options } from "../../FileAccess.js"
import * as Disk from "./disk.js"

const MAX_CLIENT_ROOTS = 100
const ROOTS_TIMEOUT = "10 seconds"

export const isRemote = (principal: string): boolean => principal !== localPrincipal

export const mayRead = (access: Options | undefined, principal: string): boolean =>
  access !== undefined && access.roots.length > 0 && (!isRemote(principal) || access.remote === true)

/** Whether this caller's own roots take the place of the configured ones. */
export const takesRootsOf = (access: Options | undefined, { capabilities, principal }: Caller): boolean =>
  access?.clientRoots === true && !isRemote(principal) && capabilities.roots !== undefined

/** A client with a session is asked directly, so that the call survives its error or its silence. */
const listRoots = (call: Call["Type"]) =>
  call.caller.peer === undefined
    ? Input.ask("roots", Input.roots)
    : call
        .ask({ method: "roots/list", params: {} })
        .pipe(Effect.timeout(ROOTS_TIMEOUT), Effect.flatMap(Schema.decodeUnknown(Mcp.ListRootsResult)))

const pathOf = Option.liftThrowable((uri: string) => Disk.resolved(Path.resolve(fileURLToPath(uri))))

/** A root must be a folder on this machine. It may not be the whole disk, or open up the server's own state. */
const isUsable = (root: string, { never = [], roots }: Options): boolean => {
  const liesIn = (folder: string) => Disk.within(Disk.resolved(folder), root) !== undefined
  const isOwn = never.some(liesIn) && !roots.some((standard) => Disk.resolved(standard) === root)
  return Path.dirname(root) !== root && !isOwn && Disk.stat(root)?.isDirectory() === true
}

/**
 * The folders that the caller works in, or `undefined` when the configured roots apply.
 * It may end the round with `InputRequired`, so ask before anything that must happen only once.
 */
export const askForRoots: Effect.Effect<ReadonlyArray<string> | undefined, Input.InputRequired, Call> = Effect.gen(
  function* () {
    const call = yield* Call
    const service = yield* Effect.serviceOption(FileAccess)
    const access = Option.isSome(service) ? yield* service.value.current : undefined
    if (access === undefined || !takesRootsOf(access, call.caller)) return undefined
    const listed = yield* Effect.either<Mcp.ListRootsResult, Error, Call>(listRoots(call))
    if (listed._tag === "Left") {
      if (listed.left instanceof Input.InputRequired) return yield* listed.left
      yield* Effect.logWarning(`The client did not list its roots, so the default ones apply: ${listed.left.message}`)
      return undefined
    }
    const paths = Arr.filterMap(listed.right.roots.slice(0, MAX_CLIENT_ROOTS), ({ uri }) => pathOf(uri))
    const usable = paths.filter((root) => isUsable(root, access))
    // On stdio the client chose our folder as well. On HTTP that may be somebody else's project.
    const kept = call.caller.transport === "stdio" ? access.roots.map(Disk.resolved) : []
    return usable.length === 0 ? undefined : Arr.dedupe([...usable, ...kept])
  }
)

/** The access with a client's roots in place of its own. Restrictions go on holding under those that are replaced. */
export const withRoots = (access: Options, roots: ReadonlyArray<string> | undefined): Options =>
  roots === undefined || access.clientRoots !== true ? access : { ...access, roots, replacedRoots: access.roots }
