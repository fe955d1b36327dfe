/** Runs a program to its end. It inherits the same few variables as a server on stdio, and no keys. */
import type { ChildProcessWithoutNullStreams } from "node:child_process"
import { ClientError } from "@signalbox/core/ClientError"
import { LineSplitter } from "@signalbox/protocol/Framing"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { guard, terminate } from "./internal/client/processGroup.js"
import { cannotStart, type StdioOptions, start, watchStderr } from "./internal/client/stdio.js"

export interface Program extends Pick<StdioOptions, "command" | "args" | "env" | "cwd"> {
  readonly input: string
}

export interface Ended {
  /** Null if a signal ended it. */
  readonly code: number | null
  /** The last lines of its stderr, worded to end a sentence. */
  readonly complaint: string
}

const MAX_LINE_BYTES = 16 * 1024 * 1024

const open = async (program: Program) => {
  const child: ChildProcessWithoutNullStreams = await start(program)
  const leader = child.pid as number
  const callOff = guard(leader)
  let stopping: Promise<void> | undefined
  const stop = () => {
    stopping ??= terminate(child, leader).then(callOff)
    return stopping
  }
  // A descendant may hold the pipes open after the child has gone.
  child.once("exit", stop)
  const closed = new Promise<number | null>((resolve) => child.once("close", resolve))
  const lastLines = watchStderr(child, program)
  // A program that refuses its arguments never reads its input.
  child.stdin.on("error", () => {}).end(program.input)
  return { stdout: child.stdout, closed, lastLines, stop }
}

/** Gives each line of stdout to `onLine`. Whatever ends this, even our own death, ends the program and all it started. */
export const run = <E>(
  program: Program,
  onLine: (line: string) => Effect.Effect<void, E>
): Effect.Effect<Ended, E | ClientError> =>
  Effect.gen(function* () {
    const opening = Effect.tryPromise({
      try: () => open(program),
      catch: (error) => cannotStart(program, error as NodeJS.ErrnoException)
    })
    const { closed, lastLines, stdout, stop } = yield* Effect.acquireRelease(opening, (one) => Effect.promise(one.stop))
    const unreadable = (why: unknown) =>
      new ClientError({ reason: "Unreachable", message: `Cannot read from '${program.command}': ${why}` })

    const splitter = new LineSplitter(MAX_LINE_BYTES)
    // Not the stream's own iterator, whose `return` would wait for a read that the living program may never answer.
    const chunks = stdout[Symbol.asyncIterator]()
    yield* Stream.fromAsyncIterable<Uint8Array, ClientError>(
      { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) },
      unreadable
    ).pipe(
      Stream.mapConcat((chunk) => splitter.push(chunk)),
      Stream.runForEach(
        (line): Effect.Effect<void, E | ClientError> =>
          typeof line === "string" ? onLine(line) : unreadable("a line is longer than 16 MiB")
      )
    )
    const code = yield* Effect.promise(() => closed)
    yield* Effect.promise(stop)
    return { code, complaint: lastLines() }
  }).pipe(Effect.scoped)
