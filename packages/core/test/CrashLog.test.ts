import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import { logCrash } from "../src/CrashLog.js"

it.effect("a crash is logged with its inner cause, and without the secrets of either", () =>
  Effect.gen(function* () {
    const lines: Array<string> = []
    const logger = Logger.make(({ message }) => void lines.push(String(message)))
    const cause = new Error("No answer from postgres://app:hunter2x@db/shop")
    const thrown = new Error("GET https://api.example/v1?code=abc123 failed", { cause })

    yield* Effect.provide(logCrash("A job crashed", thrown), Logger.replace(Logger.defaultLogger, logger))

    expect(lines).toEqual([expect.stringMatching(/^A job crashed\n.*v1\?\[redacted\] failed.*No answer from/s)])
    expect(lines[0]).not.toMatch(/hunter2x|abc123/)
  })
)
