import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Duration from "effect/Duration"
import { defaults, type Limits } from "../../Limits.js"

/** A count stays a number, and a length of time takes either spelling. */
export type LimitOptions = {
  readonly [Name in keyof Limits]?: (Limits[Name] extends number ? number : TimeSpan.TimeSpan) | undefined
}

/** The limits that were given, and the defaults for the rest. It throws on one that could not work. */
export const limitsOf = (given: LimitOptions): Limits => {
  const limits = { ...defaults }
  for (const [name, value] of Object.entries(given)) {
    if (value !== undefined) Object.assign(limits, { [name]: TimeSpan.toInput(value) })
  }
  const { maxClients, maxInFlight, maxMessageBytes } = limits
  const sessionIdleTimeout = Duration.toMillis(limits.sessionIdleTimeout)
  for (const [name, value] of Object.entries({ maxClients, maxInFlight, maxMessageBytes, sessionIdleTimeout })) {
    if (!(value > 0)) throw new Error(`The limit ${name} is ${value}. Make it more than 0, or leave it out.`)
  }
  return limits
}
