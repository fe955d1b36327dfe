import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import Database from "better-sqlite3"
import { encode, httpPoster, messagesIn, modernHeaders, modernMeta } from "../support/clients.mjs"
import { programs, root } from "../support/processes.mjs"
import { rules, upstreams } from "./calls.mjs"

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

/** The command on HTTP and on stdio, sharing one home, with four upstreams behind each. */
export class Rig {
  static async start(lab, tally) {
    const rig = Object.assign(new Rig(), { lab, tally, home: lab.home() })
    rig.pids = join(rig.home, "pids")
    mkdirSync(rig.pids)
    rig.remote = await rig.#startRemote()
    writeFileSync(join(rig.home, "config.json"), JSON.stringify(rig.#config()))
    rig.http = rig.#watch(await lab.listen((port) => [programs.command, "serve", "--port", port], { home: rig.home }))
    rig.stdio = rig.startStdio()
    rig.crash = Promise.race([rig.http, rig.stdio].map(crashOf))
    rig.post = httpPoster(lab, rig.http.port)
    return rig
  }

  startStdio() {
    return this.#watch(this.lab.start([programs.command, "serve"], { home: this.home }))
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
  async sample() {
    const sessions = () => query(this.home, "SELECT count(*) FROM sessions")[0]
    const streams = () => query(this.home, "SELECT count(*) FROM event_streams")[0]
    if (!(await until(() => sessions() <= 1 && streams() === 0))) {
      this.tally.fault(`${sessions() - 1} sessions and ${streams()} streams outlived their clients`)
    }
    for (const name of upstreams) await this.pidOf(name)
    const [http, stdio] = await Promise.all([this.http.read("heap"), this.stdio.read("heap")])
    const sizeOf = (file) => statSync(join(this.home, file)).size / megabyte
    return {
      httpHeap: (http.heapBytes + http.bufferBytes) / megabyte,
      stdioHeap: (stdio.heapBytes + stdio.bufferBytes) / megabyte,
      fibers: http.fibers + stdio.fibers,
      descriptors: http.descriptors + stdio.descriptors,
      children: this.children().length,
      database: sizeOf("signalbox.db"),
      log: sizeOf("signalbox.db-wal")
    }
  }

  /** Defaults, but for three bounds that the run must reach to show that they hold. */
  #config() {
    const program = (era) => ({ command: process.execPath, args: [upstream, era, this.pids] })
    const remote = { url: `http://127.0.0.1:${this.remote.port}/mcp` }
    return {
      mcpServers: { old: program("handshake"), older: program("handshake"), new: program("modern"), remote },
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
