/**
 * The background process behind `signalbox hook`: one for each home folder and config. It keeps the rules compiled,
 * counts rate limits across calls, and joins each result to its call. It stops when it is idle or out of date, and
 * the next hook starts another.
 */
import { once } from "node:events"
import { chmodSync, readFileSync, rmSync, statSync } from "node:fs"
import { connect, createServer, type Server, type Socket } from "node:net"
import { createInterface } from "node:readline"
import * as ExternalCall from "@signalbox/core/ExternalCall"
import * as InterceptorChain from "@signalbox/core/InterceptorChain"
import type { Config } from "@signalbox/runtime/Config"
import { CommandError, ConfigError } from "@signalbox/runtime/Failure"
import * as Interception from "@signalbox/runtime/Interception"
import * as Notify from "@signalbox/runtime/Notify"
import * as Recording from "@signalbox/runtime/Recording"
import * as RuleReport from "@signalbox/runtime/RuleReport"
import * as Settings from "@signalbox/runtime/Settings"
import * as Store from "@signalbox/runtime/Store"
import { messageOf } from "@signalbox/shared/Errors"
import { printJson } from "@signalbox/shared/Json"
import { Database } from "@signalbox/store/Database"
import { History } from "@signalbox/store/SqlHistory"
import * as SqlPauseController from "@signalbox/store/SqlPauseController"
import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Queue from "effect/Queue"
import type { HookReply, HookRequest } from "./HookClient.js"
import * as Judge from "./internal/hooks/judge.js"
import { CONFIG_KEYS } from "./internal/hooks/rules.js"

const IDLE_MILLIS = 10 * 60_000
const CHECK_EVERY = "1 second"

const contentOf = (file: string): string | undefined =>
  Option.getOrUndefined(Option.liftThrowable(() => readFileSync(file, "latin1"))())

/** Tells a file from another that has taken its name. */
const identityOf = (file: string): number | undefined =>
  Option.getOrUndefined(Option.liftThrowable(() => statSync(file).ino)())

/** Returns a test of whether `read` still gives what it gives now. */
const unchanged = (read: () => unknown): (() => boolean) => {
  const first = read()
  return () => read() === first
}

/** A rate limit's count lives in this process, which must therefore outlast the limit's window. */
const idleMillisFor = ({ rules = [] }: Config): number =>
  Math.max(IDLE_MILLIS, ...rules.map((rule) => (rule.action === "limit" ? Duration.toMillis(rule.per) : 0)))

/** `notify` is read apart, so that a variable which a hook is not given silences it and denies nothing. */
const layerNotify = (source: Settings.Source) =>
  Layer.provide(Notify.layer, Settings.layerFile({ ...source, only: ["notify", "store"] })).pipe(
    Layer.tapError(({ message }) => Effect.logWarning(`Nobody is notified of pauses. ${message}`)),
    Layer.orElse(() => Layer.fresh(Notify.layer))
  )

const layerFor = (source: Settings.Source) =>
  Layer.mergeAll(
    Interception.layer,
    SqlPauseController.layer,
    Recording.layer,
    RuleReport.layer,
    layerNotify(source)
  ).pipe(
    Layer.provideMerge(Layer.merge(InterceptorChain.layerMemory, Store.layer)),
    Layer.provideMerge(Settings.layerFile({ ...source, only: CONFIG_KEYS }))
  )

const load = Effect.fnUntraced(function* (source: Settings.Source) {
  const { file } = Settings.locate(source)
  const isSameConfig = unchanged(() => contentOf(file))
  // A file caught between truncation and writing must not switch every rule off.
  if (contentOf(file) === "") return yield* new ConfigError({ message: `${file} is empty. Write {} to clear it.` })
  const services = yield* Layer.build(layerFor(source))
  return yield* Effect.gen(function* () {
    const config = yield* (yield* Settings.Settings).current
    const { location } = yield* Database
    const modules = (config.interceptors ?? []).map((entry) => (typeof entry === "string" ? entry : entry.module))
    const checks = [
      isSameConfig,
      unchanged(() => identityOf(location)),
      ...modules.map((module) => unchanged(() => contentOf(module)))
    ]
    const history = config.history === false ? undefined : yield* History
    const begin = yield* ExternalCall.make((project) => history?.recorderFor(project))
    return {
      judge: yield* Judge.make(begin),
      idleMillis: idleMillisFor(config),
      isCurrent: () => checks.every((check) => check())
    }
  }).pipe(Effect.provide(services))
})

/** False if another process listens there. The socket of one that has died is replaced. */
const claim = async (server: Server, socket: string): Promise<boolean> => {
  const succeeds = (attempt: Promise<unknown>) => attempt.then(Boolean, () => false)
  if (!(await succeeds(once(server.listen(socket), "listening")))) {
    const probe = connect(socket)
    if (await succeeds(once(probe, "connect").finally(() => probe.destroy()))) return false
    rmSync(socket, { force: true })
    await once(server.listen(socket), "listening")
  }
  if (process.platform !== "win32") chmodSync(socket, 0o600)
  return true
}

const readRequest = (connection: Socket): Effect.Effect<HookRequest> =>
  Effect.async<string>((resume) => {
    createInterface({ input: connection })
      .once("line", (line) => resume(Effect.succeed(line)))
      .on("error", () => {})
  }).pipe(Effect.map((line) => JSON.parse(line)))

const failureOf = (cause: Cause.Cause<unknown>): Effect.Effect<HookReply> =>
  Option.match(Cause.failureOption(cause), {
    onSome: (error) => Effect.succeed({ failure: messageOf(error) }),
    onNone: () =>
      Effect.as(Effect.logError("A hook failed.", cause), { failure: "It crashed. hooks.log has the details." })
  })

type Loaded = Effect.Effect.Success<ReturnType<typeof load>>

/** Gives no reply if the config or the store has changed. The hook then asks a new process. */
const answer = Effect.fnUntraced(function* (request: HookRequest, { judge, isCurrent }: Loaded) {
  if (!isCurrent()) return undefined
  const output = printJson(yield* judge(request))
  return { output: output === "{}" ? "" : `${output}\n` }
})

/** Serves hooks on `socket` until it is idle, the socket is removed, or the config or the store has changed. */
export const serve = Effect.fnUntraced(function* (source: Settings.Source, socket: string) {
  const accepted = yield* Queue.unbounded<Socket>()
  const server = createServer((connection) => accepted.unsafeOffer(connection.on("error", () => {})))
  yield* Effect.addFinalizer(() => Effect.sync(() => server.close()))
  const isClaimed = yield* Effect.tryPromise({
    try: () => claim(server, socket),
    catch: (error) => new CommandError({ message: `Cannot listen for hooks on ${socket}: ${messageOf(error)}` })
  })
  if (!isClaimed) return
  const isOurSocket = unchanged(() => identityOf(socket))
  // A failure to load is told to the hooks that wait, and the next one gets a fresh start.
  const loaded = yield* Effect.exit(load(source))
  let lastUsed = yield* Clock.currentTimeMillis

  const respond = Effect.fnUntraced(function* (connection: Socket) {
    const request = yield* readRequest(connection)
    const answered = Effect.flatMap(loaded, (services) => answer(request, services))
    const reply = yield* Effect.catchAllCause(answered, failureOf)
    if (reply === undefined || Exit.isFailure(loaded)) server.close()
    lastUsed = yield* Clock.currentTimeMillis
    connection.end(reply === undefined ? "" : `${JSON.stringify(reply)}\n`)
  })
  const responses = yield* FiberSet.make()
  const acceptNext = Effect.gen(function* () {
    const connection = yield* accepted.take
    if (connection.destroyed) return
    const fiber = yield* FiberSet.run(responses, respond(connection))
    // An agent that gives up ends its hook, which cancels a pause.
    connection.once("close", () => fiber.unsafeInterruptAsFork(fiber.id()))
  })
  yield* Effect.forkScoped(Effect.forever(acceptNext))

  const idleMillis = Exit.isSuccess(loaded) ? loaded.value.idleMillis : 0
  while (server.listening) {
    yield* Effect.sleep(CHECK_EVERY)
    const isIdle = (yield* FiberSet.size(responses)) === 0 && (yield* Clock.currentTimeMillis) - lastUsed > idleMillis
    if (isIdle || !isOurSocket()) server.close()
  }
  yield* FiberSet.awaitEmpty(responses)
}, Effect.scoped)
