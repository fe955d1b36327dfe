// Packs one tree as a consultation does, with the SQLite index, in a process of its own. Prints its figures as JSON.
// Arguments: the tree, the store, and the calls to make, as a JSON list of `{ question, fill }`.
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

interface Call {
  readonly question: string
  readonly fill: number
}

const [root = "", database = "", calls = "[]"] = process.argv.slice(2)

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
    return Effect.map(work, (value) => ({ ...value, ms: performance.now() - start, cpuMs: cpuMs() - startCpu }))
  })

const packOnce = Effect.fnUntraced(function* ({ fill, question }: Call) {
  const index = yield* FileIndex
  let indexed = 0
  const put: typeof index.put = (entries) => {
    indexed += entries.length
    return index.put(entries)
  }
  const guard = Guard.make({ roots: [root] }, "bench")
  const found = yield* survey(guard, { context: ["."], priority: [], earlier: [] })
  const budget = { room: 1_000_000, reserve: 100_000, fill, topUp: true }
  const packing = pack(guard, found, new Map(), { question, earlier: [] }, budget)
  const { sent, overflow } = (yield* Effect.provideService(packing, FileIndex, { ...index, put })) as Packed
  return { sent: sent.length, searchable: overflow.length, indexed }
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

const round = Effect.fnUntraced(function* (call: Call) {
  const packed = yield* watched(packOnce(call))
  const plain = yield* timed(Effect.sync(() => readPlainly(root)).pipe(Effect.as({})))
  return { ...packed, plainMs: plain.ms, plainCpuMs: plain.cpuMs }
})

const store = Layer.provide(SqlFileIndex.layer, Sqlite.layer({ file: database }))
const rounds = await Effect.runPromise(Effect.provide(Effect.forEach(JSON.parse(calls) as Array<Call>, round), store))
console.log(JSON.stringify({ rounds, peakMegabytes: process.resourceUsage().maxRSS / 1024 }))
