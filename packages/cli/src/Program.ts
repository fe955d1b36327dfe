/** Runs one command as the process: its logger, its signals, its last words and its exit code. */
import { messageOf } from "@signalbox/shared/Errors"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Log from "./Log.js"
import * as Output from "./Output.js"

const INTERRUPTED = 130

const exitCodeOf = (error: unknown): number =>
  Predicate.isTagged(error, "UsageError") || Predicate.isTagged(error, "ConfigError") ? 2 : 1

const report = (cause: Cause.Cause<unknown>): Effect.Effect<number> => {
  if (Cause.isInterruptedOnly(cause)) return Effect.succeed(Number(process.exitCode ?? INTERRUPTED))
  return Option.match(Cause.failureOption(cause), {
    onNone: () => Effect.as(Output.note(`signalbox: unexpected failure\n${Cause.pretty(cause)}`), 1),
    onSome: (error) =>
      Predicate.isTagged(error, "Reported")
        ? Effect.succeed(1)
        : Effect.as(Output.note(`signalbox: ${messageOf(error)}`), exitCodeOf(error))
  })
}

/** For a command that serves: being stopped by a signal is how it is meant to end, so the exit code is 0. */
export const untilStopped = <A, E, R>(serving: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.onInterrupt(serving, () =>
    Effect.sync(() => {
      process.exitCode = 0
    })
  )

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((done) => stream.write("", done))

/** SIGINT, SIGTERM or SIGHUP interrupts the program, which runs its finalizers. A second signal exits at once. */
export const runMain = (program: Effect.Effect<unknown, unknown>): void => {
  // A reader that has gone, as with `| head`, is no reason to crash.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {})
  const keepAlive = setInterval(() => {}, 2 ** 31 - 1)
  const fiber = Effect.runFork(Effect.provide(program, Log.layer))
  let stopping = false
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      // A hang-up often follows the first signal, and is nobody insisting.
      if (stopping && signal !== "SIGHUP") process.exit(INTERRUPTED)
      stopping = true
      fiber.unsafeInterruptAsFork(fiber.id())
    })
  }
  fiber.addObserver(async (exit) => {
    const code = Exit.isSuccess(exit) ? 0 : await Effect.runPromise(report(exit.cause))
    await Promise.all([flushed(process.stdout), flushed(process.stderr)])
    clearInterval(keepAlive)
    process.exit(code)
  })
}
