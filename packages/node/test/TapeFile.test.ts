import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { afterAll, expect, it } from "@effect/vitest"
import * as Tape from "@signalbox/core/Tape"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import * as Stream from "effect/Stream"
import { call, entry, said } from "../../core/test/tapes/entries.js"
import * as Writer from "../src/internal/tape/Writer.js"
import * as TapeFile from "../src/TapeFile.js"

const folder = mkdtempSync(join(tmpdir(), "signalbox-tapes-"))
afterAll(() => rmSync(folder, { recursive: true }))

const entriesOf = (file: string) => Effect.map(Stream.runCollect(Tape.entries(TapeFile.read(file))), (all) => [...all])

const record = (file: string, text: string) =>
  Effect.scoped(
    Effect.flatMap(TapeFile.makeRecorder(file), (recorder) =>
      Effect.forEach([entry({ parent: "a" }), call("echo", { text }, said(text), { id: "a" })], recorder.record)
    )
  )

it.effect("adds a second run to a tape, with ids of its own", () =>
  Effect.gen(function* () {
    const file = join(folder, "new/twice.jsonl")
    yield* record(file, "one")
    writeFileSync(file, readFileSync(file, "utf8").trimEnd())
    yield* record(file, "two")
    const [part, first, , second] = yield* entriesOf(file)
    expect([first?.result, second?.result]).toEqual([said("one"), said("two")])
    expect([part?.parent === first?.id, first?.id === second?.id]).toEqual([true, false])
  })
)

it.effect.each([
  ["a BOM and CRLF", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["CR", (text: string) => text.replaceAll("\n", "\r")],
  ["comments and blank lines", (text: string) => `# Why\n\n${text}\n// End`],
  ["UTF-16", (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["Latin-1", (text: string) => Buffer.from(text, "latin1")]
] as const)("reads a tape saved with %s", ([name, save]) =>
  Effect.gen(function* () {
    const [file, text] = [join(folder, name), "né".repeat(50_000)]
    yield* record(file, text)
    writeFileSync(file, save(readFileSync(file, "utf8")))
    expect((yield* entriesOf(file)).map(({ result }) => result)).toEqual([undefined, said(text)])
  })
)

it.effect("names a file that cannot be read or written", () =>
  Effect.gen(function* () {
    expect((yield* Effect.flip(entriesOf(join(folder, "absent")))).message).toContain("there is no such file")
    expect((yield* Effect.flip(record(folder, "x"))).message).toContain("it is a folder")
  })
)

/** Takes `room` bytes and is then full. */
const disk = () => {
  const state = { room: Number.POSITIVE_INFINITY, text: "", logs: [] as Array<string> }
  const write = async (bytes: Uint8Array) => {
    if (state.room === 0) throw Object.assign(new Error(), { code: "ENOSPC" })
    const taken = Math.min(state.room, bytes.length)
    state.room -= taken
    state.text += Buffer.from(bytes.subarray(0, taken))
    return taken
  }
  const logger = Logger.make(({ message }) => state.logs.push(String(message)))
  const writer = Writer.make({ file: "t", write, encode: ({ id }) => `entry ${id}\n`, capacity: 700 })
  const use = (
    body: (add: (ids: string) => Effect.Effect<unknown>, flush: Effect.Effect<void>) => Effect.Effect<unknown>
  ) =>
    Effect.flatMap(writer, ({ record, flush }) =>
      body((ids) => Effect.forEach([...ids], (id) => record(entry({ id }))), flush)
    ).pipe(Effect.scoped, Effect.provide(Logger.replace(Logger.defaultLogger, logger)))
  return { state, use }
}

it.effect("waits for a slow disk, and loses nothing", () => {
  const { state, use } = disk()
  return Effect.map(
    use((add) => add("12345")),
    () => expect(state.text.replace(/\D/g, "")).toBe("12345")
  )
})

it.effect("marks on the tape and in the log what a full disk lost", () =>
  Effect.gen(function* () {
    const { state, use } = disk()
    const setRoom = (room: number) => Effect.sync(() => Object.assign(state, { room }))
    yield* use((add, flush) =>
      Effect.all([setRoom(3), add("1"), flush, add("2345"), setRoom(100), flush, add("6"), flush, setRoom(0), add("7")])
    )
    expect(state.text).toBe('entry 1\nentry 2\nentry 3\n{"lost":2}\nentry 6\n')
    expect(state.logs.join("\n")).toMatch(
      /disk is full[\s\S]*being lost[\s\S]*written again[\s\S]*last 1 entries are lost/
    )
  })
)
