import { type ChildProcess, spawn } from "node:child_process"
import { once } from "node:events"
import * as Fs from "node:fs"
import { createRequire } from "node:module"
import * as Os from "node:os"
import * as Path from "node:path"
import { fileURLToPath } from "node:url"
import { afterAll, beforeAll, describe, expect, it } from "@effect/vitest"
import Driver from "better-sqlite3"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { build } from "esbuild"
import { Database } from "../src/Database.js"
import { Lease } from "../src/internal/Lease.js"
import * as Sqlite from "../src/Sqlite.js"

interface Line {
  readonly position?: number
  readonly name?: string
  readonly reason?: string
  readonly message?: string
}

const posix = process.platform !== "win32"
const driver = Path.dirname(createRequire(import.meta.url).resolve("better-sqlite3/package.json"))
const root = Fs.mkdtempSync(Path.join(Os.tmpdir(), "signalbox-faults-"))
const worker = Path.join(root, "worker.mjs")
const newFile = () => Path.join(Fs.mkdtempSync(Path.join(root, "case-")), "signalbox.db")

beforeAll(async () => {
  Fs.chmodSync(root, 0o755)
  Fs.mkdirSync(Path.join(root, "node_modules"))
  Fs.symlinkSync(driver, Path.join(root, "node_modules/better-sqlite3"), "junction")
  await build({
    entryPoints: [fileURLToPath(new URL("support/worker.ts", import.meta.url))],
    outfile: worker,
    bundle: true,
    format: "esm",
    platform: "node",
    external: ["better-sqlite3"]
  })
})
afterAll(() => Fs.rmSync(root, { recursive: true, force: true }))

const start = (args: ReadonlyArray<string | number>, env = {}, script = worker) =>
  spawn(process.execPath, [script, ...args.map(String)], { env, stdio: ["ignore", "pipe", "inherit"] })

const linesOf = async (child: ChildProcess): Promise<Array<Line>> => {
  let text = ""
  child.stdout?.on("data", (chunk) => {
    text += chunk
  })
  await once(child, "close")
  return text.split("\n").flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []))
}

const query = (file: string, statement: string) =>
  Effect.flatMap(Database, ({ sql, write }) => write(null, sql.unsafe(statement))).pipe(
    Effect.provide(Sqlite.layer({ file })),
    Effect.runPromise
  )
const entries = (file: string) => query(file, "SELECT position, name FROM entries ORDER BY position")
const refusal = (store: ReturnType<typeof Sqlite.layer>) =>
  Effect.runPromise(Effect.flip(Effect.scoped(Layer.build(store))))

const expectRefusedUntouched = async (file: string, reason: string, fix: string) => {
  const before = Fs.readFileSync(file)
  const error = await refusal(Sqlite.layer({ file }))
  expect(error.reason).toBe(reason)
  expect(error.message).toContain(file)
  expect(error.message).toContain(fix)
  expect(Fs.readFileSync(file).equals(before)).toBe(true)
}

describe("several processes on one file", () => {
  it("eight create it together and lose no write", async () => {
    const file = newFile()
    const outputs = await Promise.all(Array.from({ length: 8 }, (_, i) => linesOf(start([file, `p${i}`, 250]))))
    const acknowledged = outputs.flat().sort((a, b) => (a.position ?? 0) - (b.position ?? 0))
    expect(acknowledged.map((line) => line.position ?? line)).toEqual(Array.from({ length: 2000 }, (_, i) => i + 1))
    expect(await entries(file)).toEqual(acknowledged)
  })

  const kills = Number(process.env.SIGNALBOX_TEST_KILLS ?? 12)
  it(`kill -9 at ${kills} moments loses nothing acknowledged`, { timeout: 600_000 }, async () => {
    const file = newFile()
    const killed = (round: number) =>
      Effect.promise(() => {
        const child = start([file, `p${round}`, 1e9, 3000])
        child.stdout.once("data", () => setTimeout(() => child.kill("SIGKILL"), (round * 7) % 23))
        return linesOf(child)
      })
    const rounds = Array.from({ length: kills }, (_, i) => i)
    const acknowledged = (await Effect.runPromise(Effect.forEach(rounds, killed, { concurrency: 3 }))).flat()
    const stored = await entries(file)
    expect(acknowledged.length).toBeGreaterThanOrEqual(kills)
    expect(acknowledged.map(({ position = 0 }) => stored[position - 1])).toEqual(acknowledged)
    expect(await query(file, "PRAGMA integrity_check")).toEqual([{ integrityCheck: "ok" }])
    // The leases of the killed have not all expired, but their processes are gone.
    const living = Effect.flatMap(Lease, (lease) => lease.living).pipe(Effect.provide(Sqlite.layer({ file })))
    expect((await Effect.runPromise(living)).size).toBe(1)
  })
})

describe("a file that cannot be used is refused and left as it was", () => {
  it("not a database", async () => {
    const file = newFile()
    Fs.writeFileSync(file, "my notes\n".repeat(100))
    await expectRefusedUntouched(file, "Corrupt", "move it aside")
  })

  it("overwritten pages", async () => {
    const file = newFile()
    await query(file, "SELECT 1")
    Fs.writeFileSync(file, Fs.readFileSync(file).fill(0xab, 4096))
    await expectRefusedUntouched(file, "Corrupt", "Restore a backup")
  })

  it("cut short", async () => {
    const file = newFile()
    await query(file, "SELECT 1")
    Fs.truncateSync(file, 5000)
    await expectRefusedUntouched(file, "Corrupt", "Restore a backup")
  })

  it("another program's database", async () => {
    const file = newFile()
    new Driver(file).exec("CREATE TABLE recipes (name)").close()
    await expectRefusedUntouched(file, "Corrupt", "another program's")
  })

  it("a newer format", async () => {
    const file = newFile()
    await query(file, "PRAGMA user_version = 99")
    await expectRefusedUntouched(file, "NewerVersion", "Upgrade Signalbox")
  })
})

describe("the disk", () => {
  it.scoped("full: the write fails, and the next succeeds once there is room", () =>
    Effect.gen(function* () {
      const { sql, read, write } = yield* Database
      const insert = write(null, sql`INSERT INTO t VALUES (${"x".repeat(100_000)})`)
      yield* write(null, sql`CREATE TABLE t (text)`)
      yield* insert
      yield* read(sql`PRAGMA max_page_count = 1`)
      const error = yield* Effect.flip(insert)
      expect(error).toMatchObject({ reason: "Full", message: expect.stringContaining("Free some space") })
      yield* read(sql`PRAGMA max_page_count = 100000`)
      yield* insert
      expect(yield* read(sql`SELECT count(*) AS n FROM t`)).toEqual([{ n: 2 }])
    }).pipe(Effect.provide(Sqlite.layer({ file: newFile() })))
  )

  if (!posix) return

  it("out of quota: everything acknowledged is still there", async () => {
    const file = newFile()
    const limited = ["-c", 'ulimit -f 4000 && exec "$@"', "sh", process.execPath, worker, file, "p", "1000", "50000"]
    const lines = await linesOf(spawn("/bin/sh", limited, { env: {}, stdio: ["ignore", "pipe", "inherit"] }))
    expect(lines.pop()).toMatchObject({ reason: "Full" })
    expect(lines.length).toBeGreaterThan(0)
    expect(await entries(file)).toEqual(lines)
  })

  it.each([
    ["file", 0o444, 0o777],
    ["folder", 0o666, 0o555]
  ])("a read-only %s", async (_, fileMode, folderMode) => {
    const file = newFile()
    const written = await linesOf(start([file, "p", 3]))
    Fs.chmodSync(file, fileMode)
    Fs.chmodSync(Path.dirname(file), folderMode)
    expect(await linesOf(start([file, "p", 1], { UNPRIVILEGED: "1" }))).toEqual([
      { reason: "ReadOnly", message: expect.stringContaining("Make the file and its folder writable") }
    ])
    Fs.chmodSync(Path.dirname(file), 0o700)
    Fs.chmodSync(file, 0o600)
    expect(await entries(file)).toEqual(written)
  })

  it.scoped("new files and folders are their owner's alone", () =>
    Effect.gen(function* () {
      const file = Path.join(newFile(), "home", "signalbox.db")
      yield* Layer.build(Sqlite.layer({ file }))
      const modes = [Path.dirname(file), file, `${file}-wal`, `${file}-shm`].map(
        (path) => Fs.statSync(path).mode & 0o777
      )
      expect(modes).toEqual([0o700, 0o600, 0o600, 0o600])
    })
  )
})

it("says how to mend a missing native build", async () => {
  const install = Path.dirname(newFile())
  for (const part of ["package.json", "lib"]) {
    Fs.cpSync(Path.join(driver, part), Path.join(install, "node_modules/better-sqlite3", part), { recursive: true })
  }
  const bindings = createRequire(Path.join(driver, "package.json")).resolve("bindings")
  Fs.symlinkSync(Path.dirname(bindings), Path.join(install, "node_modules/bindings"), "junction")
  Fs.copyFileSync(worker, Path.join(install, "worker.mjs"))
  expect(await linesOf(start([newFile(), "p", 1], {}, Path.join(install, "worker.mjs")))).toEqual([
    { reason: "NativeBuild", message: expect.stringContaining("npm rebuild better-sqlite3") }
  ])
})
