import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import { expect, it } from "vitest"
import type { GatewayContext } from "../src/internal/GatewayContext.js"
import { HealthLog } from "../src/internal/HealthLog.js"

it("logs what a server writes as it fails to start once, and not at every try", () => {
  const logged: Array<unknown> = []
  const logger = Logger.replace(
    Logger.defaultLogger,
    Logger.make(({ message }) => void logged.push(String(message)))
  )
  const gateway: GatewayContext = {
    fronts: true,
    fork: (work) => Effect.runFork(Effect.provide(work, logger)),
    now: () => 0,
    maxMessageBytes: undefined,
    tokens: undefined,
    pins: () => undefined,
    healthChanged: () => {},
    announce: () => Effect.void
  }
  const log = new HealthLog({ name: "db", target: { command: "db" } }, gateway)
  // Finding the revision starts it twice before the first failure.
  log.wrote("at main.js")
  for (const line of ["at main.js", "at main.js", "at other.js"]) {
    log.wrote(line)
    log.failed("It exited")
  }
  log.connected({})
  log.wrote("at main.js")
  return expect.poll(() => logged).toEqual(["[db] at main.js", "It exited", "[db] at other.js", "[db] at main.js"])
})
