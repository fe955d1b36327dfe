// Packs one tree as a consultation does, with the SQLite index, in a process of its own. Prints its figures as JSON.
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { monitorEventLoopDelay } from "node:perf_hooks"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { FileIndex } from "../../packages/models/src/FileIndex.js"
import * as Guard from "../../packages/models/src/internal/context/guard.js"
import { type Packed, pack } from "../../packages/models/src/internal/context/pack.js"
import { survey } from "../../packages/models/src/internal/context/survey.js"
import * as SqlFileIndex from "../../packages/store/src/SqlFileIndex.js"
import * as Sqlite from "../../packages/store/src/Sqlite.js"

const [root = "", database = "", rounds = "1", fill = "150000"] = process.argv.slice(2)
const question = "Is there a race between closing a stream and interrupting the fiber that reads its queue?"
const budget = { room: 1_000_000, reserve: 100_000, fill: Number(fill), topUp: true }

/** The peer: the fastest plain way to walk a tree and read each file as text. */
const readPlainly = (folder: string): void => {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) readPlainly(join(folder, entry.name))
    else readFileSync(join(folder, entry.name), "utf8")
  }
}

/** Of all threads. Other programs on the machine disturb it far less than they do the clock. */
const cpuMs = (): number => {
  const { system, user } = process.cpuUsage()
  return (system + user) / 1000
}

const timed = <A, E, R>(work: Effect.Effect<A, E, R>) =>
  Effect.suspend(() => {
    const [start, startCpu] = [performance.now(), cpuMs()]
    return Effect.map(work, (value) => ({ value, ms: performance.now() - start, cpuMs: cpuMs() - startCpu }))
  })

const packOnce = Effect.gen(function* () {
  const guard = Guard.make({ roots: [root] }, "bench")
  const found = yield* survey(guard, { context: ["."], priority: [], earlier: [] })
  const { sent, overflow } = (yield* pack(guard, found, new Map(), { question, earlier: [] }, budget)) as Packed
  return { sent: sent.length, searchable: overflow.length }
})

const watched = <A, E, R>(work: Effect.Effect<A, E, R>) =>
  Effect.gen(function* () {
    const delays = monitorEventLoopDelay({ resolution: 1 })
    delays.enable()
    yield* Effect.sleep(5)
    const result = yield* timed(work)
    yield* Effect.sleep(5)
    delays.disable()
    return { ...result, stallMs: delays.max / 1e6 }
  })

const main = Effect.gen(function* () {
  const index = yield* FileIndex
  let indexed = 0
  const counting = Effect.provideService(packOnce, FileIndex, {
    ...index,
    put: (documents) => {
      indexed += documents.length
      return index.put(documents)
    }
  })
  const first = yield* watched(counting)
  const indexedFirst = indexed
  const later = []
  for (let round = 0; round < Number(rounds); round++) {
    const plain = yield* timed(Effect.sync(() => readPlainly(root)))
    later.push({ plainMs: plain.ms, plainCpuMs: plain.cpuMs, ...(yield* watched(counting)) })
  }
  const peakMegabytes = process.resourceUsage().maxRSS / 1024
  console.log(JSON.stringify({ first, later, indexedAgain: indexed - indexedFirst, peakMegabytes }))
})

await Effect.runPromise(Effect.provide(main, Layer.provide(SqlFileIndex.layer, Sqlite.layer({ file: database }))))
