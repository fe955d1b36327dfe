/** Lets every process in a home folder link to the console that one of them serves. The token is never written. */
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"

const Address = Schema.parseJson(Schema.Struct({ url: Schema.URL, pid: Schema.Int.pipe(Schema.positive()) }))

const fileIn = (home: string): string => join(home, "console.json")

const read = (home: string) => Schema.decodeSync(Address)(readFileSync(fileIn(home), "utf8"))

/** Names the console on the server at `url`, until the scope closes. The last to start is the one that is linked. */
export const publish = (home: string, url: string): Effect.Effect<void, never, Scope.Scope> => {
  const address = { url: new URL("/console/", url), pid: process.pid }
  return Effect.acquireRelease(
    Effect.ignore(Effect.try(() => writeFileSync(fileIn(home), JSON.stringify(address)))),
    () => Effect.ignore(Effect.try(() => read(home).pid === process.pid && rmSync(fileIn(home))))
  )
}

/** Nothing, if the process that served it has gone. */
export const find = (home: string): Effect.Effect<string | undefined> =>
  Effect.try(() => {
    const { url, pid } = read(home)
    // Signal 0 only asks whether the process exists.
    process.kill(pid, 0)
    return url.href
  }).pipe(Effect.orElseSucceed(() => undefined))
