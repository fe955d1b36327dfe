/** Verifies a tape against the config's servers, under its rules. */
import * as PauseController from "@signalbox/core/PauseController"
import * as Tape from "@signalbox/core/Tape"
import { verifyEach } from "@signalbox/core/TapeVerifier"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { compose } from "./compose.js"
import { connect } from "./connect.js"
import { UsageError } from "./Failure.js"
import { knownSecrets } from "./Recording.js"
import { linesOf, linesOfServer, serversOn } from "./Tapes.js"

export interface Options extends Pick<Tape.VerifyOptions, "ignore" | "normalise" | "where" | "writes"> {
  /** Takes only this server's calls, as if it were wrapped. */
  readonly server: string | undefined
}

/** Pauses for a run that nobody watches: no person is asked, and `whenPaused` gives the rule of the next one. */
const unattended = Effect.gen(function* () {
  const pauses = yield* Effect.provide(PauseController.PauseController, PauseController.layerMemory)
  let report = (_rule: string) => {}
  const hold: typeof pauses.hold = ({ rule }) =>
    Effect.zipRight(
      Effect.sync(() => report(rule)),
      Effect.never
    )
  return {
    services: Context.make(PauseController.PauseController, { ...pauses, hold }),
    whenPaused: Effect.async<string>((resume) => {
      report = (rule) => resume(Effect.succeed(rule))
    })
  }
})

/** The whole tape is read first, so that a damaged one starts no server and repeats no call. */
export const verify = Effect.fnUntraced(function* (
  tape: string,
  options: Options,
  onFinding: (finding: Tape.Finding) => Effect.Effect<void>
) {
  const { listers } = yield* serversOn(Tape.entries(linesOf(tape)))
  if (options.server === undefined && options.where === undefined && listers.size > 1) {
    const wrapped = [...listers].filter((name) => name !== undefined).join(", ")
    return yield* new UsageError({
      message: `${tape} holds servers that ran apart: ${wrapped}. Verify each with --server NAME -- COMMAND, or choose calls with --where.`
    })
  }
  const lines = yield* linesOfServer(tape, options.server)
  const { services, whenPaused } = yield* unattended
  yield* Effect.gen(function* () {
    const client = yield* connect
    const redaction = yield* knownSecrets
    const findings = verifyEach(lines, client, { ...options, root: process.cwd(), redaction, whenPaused })
    yield* Stream.runForEach(findings, onFinding)
  }).pipe(Effect.scoped, Effect.provide(compose(services)))
})
