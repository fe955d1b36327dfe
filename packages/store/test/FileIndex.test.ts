import { describe, expect, it } from "@effect/vitest"
import { type Entry, FileIndex, layerMemory } from "@signalbox/models/FileIndex"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import * as TestServices from "effect/TestServices"
import { Database } from "../src/Database.js"
import * as SqlFileIndex from "../src/SqlFileIndex.js"
import { backends } from "./support/backends.js"

const entry = (path: string, profile: ReadonlyArray<number> = [1], stamp = "1"): Entry => ({
  path,
  stamp,
  tokens: 10,
  withheld: null,
  profile: Uint8Array.from(profile)
})

/** A driver may return a Buffer. */
const plain = (entries: ReadonlyArray<Entry>) =>
  entries.map((one) => ({ ...one, profile: Uint8Array.from(one.profile) }))

const stored = backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlFileIndex.layer, layer) }))

describe.each([{ name: "memory", layer: layerMemory }, ...stored])("FileIndex on $name", ({ layer }) => {
  const test = (name: string, body: (index: FileIndex["Type"]) => Effect.Effect<void, unknown>) =>
    it.effect(name, () => Effect.provide(Effect.flatMap(FileIndex, body), layer), 30_000)

  test("gives the entries of the paths that it has, taken literally", (index) =>
    Effect.gen(function* () {
      const binary = { ...entry("/a_%/é.bin", []), withheld: "binary" }
      yield* index.put([binary, entry("/a_%x/b"), entry("/abc/c")])
      expect(plain(yield* index.entries([binary.path, "/a_%", "/ABC/c"]))).toEqual([binary])
      expect(yield* index.entries([])).toEqual([])
    }))

  test("replaces an entry, and keeps every byte of its profile", (index) =>
    Effect.gen(function* () {
      const after = entry(
        "/r/a",
        Array.from({ length: 100_000 }, (_, n) => n % 256),
        "2"
      )
      yield* index.put([entry("/r/a")])
      yield* index.put([after])
      yield* index.put([])
      expect(plain(yield* index.entries(["/r/a"]))).toEqual([after])
    }))

  test("keeps the latest token scale of each model", (index) =>
    Effect.gen(function* () {
      yield* index.setTokenScale("a", 1.5)
      yield* index.setTokenScale("a", 1.35)
      expect([yield* index.tokenScale("a"), yield* index.tokenScale("b")]).toEqual([1.35, undefined])
    }))

  test("gives a thousand entries at once", (index) =>
    Effect.gen(function* () {
      const paths = Array.from({ length: 1_000 }, (_, n) => `/r/${n}`)
      for (const some of Arr.chunksOf(paths, 100)) yield* index.put(some.map((path) => entry(path)))
      expect((yield* index.entries(paths)).map(({ path }) => path).sort()).toEqual(paths.sort())
    }))
})

describe.each(backends)("stored FileIndex on $name", ({ layer }) => {
  it.effect("forgets entries after 30 days", () =>
    Effect.gen(function* () {
      const index = yield* FileIndex
      const { sql, write } = yield* Database
      yield* index.put([entry("/r/old"), entry("/r/new")])
      yield* write(null, sql`UPDATE file_profiles SET indexed_at = ${-31 * 86_400_000} WHERE path = '/r/old'`)
      const tick = Effect.zipRight(TestClock.adjust("11 seconds"), TestServices.provideLive(Effect.sleep(10)))
      const both = index.entries(["/r/old", "/r/new"])
      yield* Effect.repeat(Effect.zipRight(tick, both), { until: (entries) => entries.length < 2 })
      expect((yield* both).map(({ path }) => path)).toEqual(["/r/new"])
    }).pipe(Effect.provide(Layer.provideMerge(SqlFileIndex.layer, layer)))
  )
})
