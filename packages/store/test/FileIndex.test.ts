import { describe, expect, it } from "@effect/vitest"
import { type Document, FileIndex, layerMemory } from "@signalbox/models/FileIndex"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import * as TestServices from "effect/TestServices"
import { Database } from "../src/internal/Database.js"
import * as SqlFileIndex from "../src/SqlFileIndex.js"
import { backends } from "./support/backends.js"

const document = (path: string, terms: Record<string, number>, stamp = "1"): Document => ({
  path,
  stamp,
  tokens: 10,
  withheld: null,
  terms: new Map(Object.entries(terms))
})

const stored = backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlFileIndex.layer, layer) }))

describe.each([{ name: "memory", layer: layerMemory }, ...stored])("FileIndex on $name", ({ layer }) => {
  const test = (name: string, body: (index: FileIndex["Type"]) => Effect.Effect<void, unknown>) =>
    it.effect(name, () => Effect.provide(Effect.flatMap(FileIndex, body), layer), 30_000)

  test("lists the entries under a prefix, taken literally", (index) =>
    Effect.gen(function* () {
      const binary = { ...document("/a_%/é.bin", {}), withheld: "binary" }
      yield* index.put([binary, document("/a_%x/b", { one: 1 }), document("/abc/c", { one: 1 })])
      expect(yield* index.entries("/a_%/")).toEqual([
        { path: "/a_%/é.bin", stamp: "1", tokens: 10, withheld: "binary" }
      ])
      expect(yield* index.entries("")).toHaveLength(3)
      expect(yield* index.search("/abc/", ["one"])).toEqual(["/abc/c"])
    }))

  test("replaces a document, terms and all", (index) =>
    Effect.gen(function* () {
      yield* index.put([document("/r/a", { before: 1 })])
      yield* index.put([document("/r/a", { after: 1 }, "2")])
      expect((yield* index.entries("/r/")).map(({ stamp }) => stamp)).toEqual(["2"])
      expect(yield* index.search("/r/", ["before"])).toEqual([])
      expect(yield* index.search("/r/", ["after"])).toEqual(["/r/a"])
    }))

  test("ranks a rare term over a common one, and many occurrences over one", (index) =>
    Effect.gen(function* () {
      const filler = Array.from({ length: 20 }, (_, n) => document(`/r/filler${n}`, { common: 5, other: 1 }))
      yield* index.put([...filler, document("/r/once", { rare: 1, x: 5 }), document("/r/often", { rare: 5, x: 1 })])
      const ranked = yield* index.search("/r/", ["common", "rare"])
      expect(ranked.slice(0, 2)).toEqual(["/r/often", "/r/once"])
      expect(ranked).toHaveLength(22)
    }))

  test("takes terms as text, in any script", (index) =>
    Effect.gen(function* () {
      yield* index.put([document("/r/a", { 競合: 1, größe: 1, near: 1 }), document("/r/b", { other: 1 })])
      for (const term of ["競合", "größe", "near"]) expect(yield* index.search("/r/", [term])).toEqual(["/r/a"])
      expect(yield* index.search("/r/", ['x" OR "y', "it's", "z\\", "oth*"])).toEqual([])
      expect(yield* index.search("/r/", [])).toEqual([])
    }))

  test("finds the last of a great many terms", (index) =>
    Effect.gen(function* () {
      const terms = Object.fromEntries(Array.from({ length: 60_000 }, (_, n) => [`averylongidentifier${n}`, 1]))
      yield* index.put([document("/r/big", terms)])
      expect(yield* index.search("/r/", ["averylongidentifier59999"])).toEqual(["/r/big"])
    }))
})

describe.each(backends)("stored FileIndex on $name", ({ layer }) => {
  it.effect("forgets entries after 30 days", () =>
    Effect.gen(function* () {
      const index = yield* FileIndex
      const { sql, write } = yield* Database
      yield* index.put([document("/r/old", { word: 1 }), document("/r/new", { word: 1 })])
      yield* write(null, sql`UPDATE indexed_files SET indexed_at = ${-31 * 86_400_000} WHERE path = '/r/old'`)
      const tick = Effect.zipRight(TestClock.adjust("11 seconds"), TestServices.provideLive(Effect.sleep(10)))
      yield* Effect.repeat(Effect.zipRight(tick, index.entries("")), { until: (entries) => entries.length < 2 })
      expect(yield* index.search("", ["word"])).toEqual(["/r/new"])
    }).pipe(Effect.provide(Layer.provideMerge(SqlFileIndex.layer, layer)))
  )
})
