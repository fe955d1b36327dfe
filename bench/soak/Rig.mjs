import { execFileSync } from "node:child_process"
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import Database from "better-sqlite3"
import { encode, httpPoster, messagesIn, modernHeaders, modernMeta } from "../support/clients.mjs"
import { programs, root } from "../support/processes.mjs"
import { rules, upstreams } from "./calls.mjs"
import { startProvider } from "./provider.mjs"

const upstream = join(root, "bench/soak/upstream.mjs")
const megabyte = 2 ** 20

/** Polls until `probe` gives something truthy, and returns it, or `undefined` after a minute. */
export const until = async (probe) => {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    const value = await probe()
    if (value) return value
  }
  return undefined
}

export const query = (home, statement) => {
  const database = new Database(join(home, "signalbox.db"), { fileMustExist: true })
  try {
    return database.prepare(statement).pluck().all()
  } finally {
    database.close()
  }
}

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Fails if the server ends in any way but a clean exit. */
const crashOf = ({ child, stderr }) =>
  new Promise((_, reject) =>
    child.on(
      "exit",
      (code, signal) => code === 0 || reject(new Error(`A server died (${signal ?? code}):\n${stderr()}`))
    )
  )

/** A repository with an uncommitted edit, for reviews. */
const makeProject = (lab) => {
  const cwd = lab.home()
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: "1" }
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd, env })
  writeFileSync(join(cwd, "a.ts"), "one\ntwo\n")
  git("init", "-q")
  git("add", "-A")
  git("commit", "-qm", "First")
  writeFileSync(join(cwd, "a.ts"), "one\nedited\n")
  return cwd
}

/** The command on HTTP and on stdio, sharing one home, with four upstreams behind each. */
export class Rig {
  static async start(lab, tally) {
    const rig = Object.assign(new Rig(), { lab, tally, home: lab.home(), project: makeProject(lab) })
    rig.pids = join(rig.home, "pids")
    mkdirSync(rig.pids)
    rig.remote = await rig.#startRemote()
    rig.provider = await startProvider(lab)
    writeFileSync(join(rig.home, "config.json"), JSON.stringify(rig.#config()))
    rig.http = rig.#watch(
      await lab.listen((port) => [programs.command, "serve", "--port", port], { home: rig.home, cwd: rig.project })
    )
    rig.stdio = rig.startStdio()
    rig.crash = Promise.race([rig.http, rig.stdio].map(crashOf))
    rig.post = httpPoster(lab, rig.http.port)
    return rig
  }

  start(args, { cwd = this.project } = {}) {
    return this.#watch(this.lab.start([programs.command, ...args], { home: this.home, cwd }))
  }

  startStdio() {
    return this.start(["serve"])
  }

  /** Waits until the upstream answers. */
  async pidOf(name) {
    const tool = `${name}__pid`
    const body = encode(1, "tools/call", { name: tool, arguments: {}, _meta: modernMeta })
    const pid = await until(async () => {
      const reply = await this.post(modernHeaders("tools/call", tool), body)
      return Number(messagesIn(reply.body).at(-1).result?.content[0].text)
    })
    if (pid === undefined) throw new Error(`Upstream '${name}' did not come back:\n${this.http.stderr()}`)
    return pid
  }

  /** Kills the process that answers for this upstream, if it is one that this run started. */
  async kill(name, pid) {
    if (name === "remote") {
      await this.remote.stop("SIGKILL")
      this.remote = await this.#startRemote(this.remote.port)
    } else if (this.children().includes(pid)) process.kill(pid, "SIGKILL")
    else return
    this.tally.note("upstreams killed")
  }

  children() {
    const pids = readdirSync(this.pids).map(Number)
    const living = pids.filter(isAlive)
    for (const pid of pids) if (!living.includes(pid)) rmSync(join(this.pids, String(pid)))
    return living
  }

  /** What is held once the clients have gone and their sessions have expired. One stdio client stays. */
  async sample(hooks) {
    const sessions = () => query(this.home, "SELECT count(*) FROM sessions")[0]
    const streams = () => query(this.home, "SELECT count(*) FROM event_streams")[0]
    if (!(await until(() => sessions() <= 1 && streams() === 0))) {
      this.tally.fault(`${sessions() - 1} sessions and ${streams()} streams outlived their clients`)
    }
    for (const name of upstreams) await this.pidOf(name)
    const all = await Promise.all([this.http, this.stdio, hooks.server].map(({ read }) => read("heap")))
    const [httpHeap, stdioHeap, hookHeap] = all.map((each) => (each.heapBytes + each.bufferBytes) / megabyte)
    const sumOf = (key) => all.reduce((sum, each) => sum + each[key], 0)
    // Not the file's size, which stays at whatever a few large results once took together.
    const [used] = query(
      this.home,
      "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    return {
      httpHeap,
      stdioHeap,
      hookHeap,
      fibers: sumOf("fibers"),
      descriptors: sumOf("descriptors"),
      children: this.children().length,
      database: used / megabyte,
      log: statSync(join(this.home, "signalbox.db-wal")).size / megabyte
    }
  }

  /** Defaults, but for three bounds that the run must reach to show that they hold. */
  #config() {
    const program = (era) => ({ command: process.execPath, args: [upstream, era, this.pids] })
    const remote = { url: `http://127.0.0.1:${this.remote.port}/mcp` }
    return {
      mcpServers: { old: program("handshake"), older: program("handshake"), new: program("modern"), remote },
      models: { endpoints: { mock: { url: this.provider, contextWindow: 1_000_000 } } },
      rules,
      history: { maxBytes: 4 * megabyte },
      limits: { sessionIdleTimeout: "2s", questionTimeout: "10s" }
    }
  }

  #startRemote(port) {
    return this.lab.listen((at) => [upstream, "modern", this.pids, at], { port, home: this.home, probe: false })
  }

  #watch(server) {
    server.child.stderr.on("data", (chunk) => {
      const [line] = /.*(\bERROR\b|database is locked|Warning: ).*/i.exec(chunk) ?? []
      if (line !== undefined) this.tally.fault(`The server logged: ${line}`)
    })
    return server
  }
}
