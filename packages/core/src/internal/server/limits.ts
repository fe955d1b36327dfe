import * as Duration from "effect/Duration"
import { defaults, type Limits } from "../../Limits.js"

/** The limits that were given, and the defaults for the rest. It throws on one that could not work. */
export const limitsOf = (given: { readonly [Name in keyof Limits]?: Limits[Name] | undefined }): Limits => {
  const limits: Limits = {
    ...defaults,
    ...Object.fromEntries(Object.entries(given).filter(([, is]) => is !== undefined))
  }
  const { maxClients, maxInFlight, maxMessageBytes } = limits
  const sessionIdleTimeout = Duration.toMillis(limits.sessionIdleTimeout)
  for (const [name, value] of Object.entries({ maxClients, maxInFlight, maxMessageBytes, sessionIdleTimeout })) {
    if (!(value > 0)) throw new Error(`The limit ${name} is ${value}. Make it more than 0, or leave it out.`)
  }
  return limits
}
