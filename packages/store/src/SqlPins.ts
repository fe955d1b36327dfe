/** The definitions of tools that a person has accepted, and those that wait for one. */
import { hash } from "node:crypto"
import { anyObject } from "@signalbox/core/RecordSchemas"
import type { StoreError } from "@signalbox/core/StoreError"
import { canonical, type JsonObject, printSorted } from "@signalbox/shared/Json"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import { Database } from "./Database.js"
import * as Rows from "./internal/Rows.js"
import { json, number, numberOrNull, text, textOrNull } from "./internal/Rows.js"
import { Signals } from "./internal/Signals.js"
import type { Store } from "./Store.js"

/** One version of one tool. */
export interface Pin {
  /** Of the server's name, the tool's name and the definition. */
  readonly digest: string
  readonly server: string
  readonly tool: string
  readonly definition: JsonObject
  readonly seenAt: number
  readonly acceptedAt: number | null
  readonly acceptedBy: string | null
}

export interface Service {
  /** Takes definitions by name, and keeps those that nobody has accepted for a person to see. */
  screen(
    server: string,
    tools: ReadonlyMap<string, JsonObject>
  ): Effect.Effect<{ readonly withheld: ReadonlySet<string>; readonly firstSeen: ReadonlyArray<string> }, StoreError>
  /** By server and tool, and the last accepted last. */
  readonly all: Effect.Effect<ReadonlyArray<Pin>, StoreError>
  /** Accepts exactly these versions, whatever their servers have listed since they were read. */
  accept(pins: ReadonlyArray<Pin>, by: string): Effect.Effect<void, StoreError>
  forget(pins: ReadonlyArray<Pin>): Effect.Effect<void, StoreError>
  /** Emits at once, and after any process has accepted or forgotten something. */
  readonly changes: Stream.Stream<void, StoreError>
}

const topic = "pins"
/** For each server. A tool past these is withheld all the same, and cannot be accepted before there is room. */
const maxWaiting = 1000
const maxCharacters = 1024 * 1024

const versions = Rows.of("pins", { digest: text, tool: text, acceptedAt: numberOrNull })
const pins = Rows.of("pins", {
  digest: text,
  server: text,
  tool: text,
  definition: json(anyObject()),
  seenAt: number,
  acceptedAt: numberOrNull,
  acceptedBy: textOrNull
})

const digestOf = (parts: ReadonlyArray<unknown>): string => hash("sha256", canonical(parts))

export const make: Effect.Effect<Service, never, Store> = Effect.gen(function* () {
  const { sql, read, write } = yield* Database
  const signals = yield* Signals

  const versionsOf = (server: string) =>
    read(versions(sql`SELECT digest, tool, accepted_at FROM pins WHERE server = ${server}`))

  /** Gives the names of the tools that no other process has noted meanwhile. */
  const note = Effect.fnUntraced(
    function* (server: string, found: ReadonlyArray<Pick<Pin, "digest" | "tool" | "definition">>) {
      const seenAt = yield* Clock.currentTimeMillis
      const stored = yield* versionsOf(server)
      const known = new Set(stored.map(({ digest }) => digest))
      const waiting = new Set(stored.flatMap(({ tool, acceptedAt }) => (acceptedAt === null ? [tool] : [])))
      const noted: Array<string> = []
      for (const { digest, tool, definition: parts } of found) {
        const definition = printSorted(parts)
        const hasRoom = waiting.has(tool) || waiting.size < maxWaiting
        if (known.has(digest) || !hasRoom || tool.length + definition.length > maxCharacters) continue
        yield* sql`DELETE FROM pins WHERE server = ${server} AND tool = ${tool} AND accepted_at IS NULL`
        yield* sql`INSERT INTO pins ${sql.insert({ digest, server, tool, definition, seenAt })}`
        if (!waiting.has(tool)) noted.push(tool)
        waiting.add(tool)
      }
      return noted
    },
    (statements) => write(topic, statements)
  )

  const change = <E>(statements: Effect.Effect<unknown, E>) =>
    write(topic, Effect.zipRight(statements, signals.publish(topic)))

  return {
    screen: Effect.fnUntraced(function* (server, tools) {
      const acceptance = new Map((yield* versionsOf(server)).map(({ digest, acceptedAt }) => [digest, acceptedAt]))
      const unaccepted = [...tools]
        .map(([tool, definition]) => ({ tool, definition, digest: digestOf([server, tool, definition]) }))
        .filter(({ digest }) => typeof acceptance.get(digest) !== "number")
      const unknown = unaccepted.filter(({ digest }) => !acceptance.has(digest))
      // A store that is full or locked still says what was accepted. The next list tries again.
      const noting = Effect.catchAll(note(server, unknown), ({ message }) => Effect.as(Effect.logWarning(message), []))
      return {
        withheld: new Set(unaccepted.map(({ tool }) => tool)),
        firstSeen: unknown.length === 0 ? [] : yield* noting
      }
    }),
    all: read(pins(sql`SELECT * FROM pins ORDER BY server, tool, coalesce(accepted_at, 0)`)),
    accept: (chosen, acceptedBy) =>
      Effect.flatMap(Clock.currentTimeMillis, (acceptedAt) =>
        change(
          Effect.forEach(chosen, (pin) => {
            const row = { ...pin, definition: printSorted(pin.definition), acceptedAt, acceptedBy }
            return sql`
              INSERT INTO pins ${sql.insert(row)}
              ON CONFLICT (digest) DO UPDATE SET accepted_at = ${acceptedAt}, accepted_by = ${acceptedBy}`
          })
        )
      ),
    forget: (chosen) => change(Effect.forEach(chosen, ({ digest }) => sql`DELETE FROM pins WHERE digest = ${digest}`)),
    changes: signals.changes(topic)
  }
})
