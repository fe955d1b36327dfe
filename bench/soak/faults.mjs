// Wrapped servers on an SQLite store that is locked, full, crowded with large pauses and events, and at last deleted.
import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { text as readText } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"
import Database from "better-sqlite3"
import { encode, httpPoster, openSession, stdioRequester } from "../support/clients.mjs"
import { Lab, programs, root } from "../support/processes.mjs"
import { atMost } from "../support/report.mjs"
import { query, until } from "./Rig.mjs"

const megabyte = 2 ** 20
const env = { NODE_OPTIONS: "--max-old-space-size=256" }
const pausing = (name, more) => ({
  name,
  when: `has(args.message) && args.message.startsWith('${name}')`,
  action: "pause",
  ...more
})
const rules = [pausing("wait"), pausing("detach", { detachAfter: "1ms" }), pausing("expire", { timeout: "1ms" })]

class Site {
  faults = []

  constructor(lab) {
    this.lab = lab
    this.home = lab.home({ rules, history: { maxBytes: 4 * megabyte } })
    this.file = join(this.home, "signalbox.db")
    const pids = join(this.home, "pids")
    mkdirSync(pids)
    this.upstream = ["--server", "db", "--", process.execPath, join(root, "bench/soak/upstream.mjs"), "handshake", pids]
  }

  expect(what, text, pattern) {
    if (!pattern.test(text)) this.faults.push(`${what}: ${String(text).slice(0, 200)}`)
  }

  start(...args) {
    return this.lab.start([programs.command, ...args], { home: this.home, env, probe: false })
  }

  /** `say` gives a call's answer as text, or says that none came. */
  async wrap() {
    const server = this.start("serve", ...this.upstream)
    const orSilence = (answer) => Promise.race([answer, sleep(60_000, "no answer", { ref: false })])
    const request = await orSilence(stdioRequester(server))
    if (typeof request !== "function") throw new Error(`A wrapped server did not start:\n${server.stderr()}`)
    const say = async (text) =>
      JSON.stringify(await orSilence(request("tools/call", { name: "echo", arguments: { message: text } })))
    return { ...server, say }
  }

  async list() {
    const { child, stderr } = this.start("pauses", "list")
    const [table, [code]] = await Promise.all([readText(child.stdout), once(child, "close")])
    return code === 0 ? table : stderr()
  }

  megabytesIn(table, column) {
    return query(this.home, `SELECT coalesce(sum(octet_length(${column})), 0) FROM ${table}`)[0] / megabyte
  }
}

const whileLocked = async (site) => {
  const suspended = new Database(site.file, { timeout: 30_000 }).exec("BEGIN IMMEDIATE")
  const agent = await site.wrap()
  site.expect("A call on a locked store", await agent.say("hello"), /hello/)
  site.expect("A list of a locked store", await site.list(), /detach first/)
  site.expect("A pause on a locked store", await agent.say("detach locked"), /keeps it locked/)
  suspended.close()
  site.expect("A pause after the lock", await agent.say("detach unlocked"), /waiting for approval/)
  await agent.stop()
}

const whileFull = async (site) => {
  const agent = await site.wrap()
  const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${agent.child.pid}`, `--fsize=${bytes}:`])
  limitFiles(1)
  site.expect("A call on a full disk", await agent.say("hello"), /hello/)
  site.expect("A pause on a full disk", await agent.say("detach full"), /disk is full/)
  limitFiles("unlimited")
  site.expect("A pause with room again", await agent.say("detach roomy"), /waiting for approval/)
  await agent.stop()
}

/** A process sweeps ten seconds after its start, and the console lists what waits. */
const crowd = async (site, agent) => {
  const padding = "x".repeat(2_000_000)
  for (let index = 0; index < 50; index++) {
    site.expect("A large pause", await agent.say(`detach ${index} ${padding}`), /waiting for approval/)
    site.expect("A large pause that expires", await agent.say(`expire ${padding}`), /timed out/)
  }
  const idle = await site.lab.listen(
    (port) => [programs.command, "serve", "--port", port, "--console", ...site.upstream],
    {
      home: site.home,
      env,
      probe: false
    }
  )
  const token = await until(() => /#token=([\w-]+)/.exec(idle.stderr())?.[1])
  const listing = fetch(`http://127.0.0.1:${idle.port}/console/api/pauses`, {
    headers: { authorization: `Bearer ${token}` }
  })
  site.expect("The console's list", await listing.then((response) => response.text(), String), /detach 49/)
  await sleep(12_000)
  if (idle.child.exitCode !== null || idle.child.signalCode !== null)
    throw new Error(`An idle server died:\n${idle.stderr()}`)

  // With progress, an answer is sent on a stream, whose events are stored.
  const post = httpPoster(site.lab, idle.port)
  const call = encode(1, "tools/call", {
    name: "steps",
    arguments: { message: padding, count: 1, millis: 0 },
    _meta: { progressToken: 1 }
  })
  for (let index = 0; index < 60; index++) await post(await openSession(post), call)
  await idle.stop()
}

export const faults = ({ faultRounds }) =>
  Lab.use(async (lab) => {
    const site = new Site(lab)
    const agent = await site.wrap()
    await agent.say("detach first")
    for (let round = 0; round < faultRounds; round++) {
      await whileLocked(site)
      if (process.platform === "linux") await whileFull(site)
    }

    await crowd(site, agent)
    const [pauses, events] = [
      site.megabytesIn("pauses WHERE status <> 'waiting'", "details"),
      site.megabytesIn("events", "data")
    ]
    if (pauses === 0 || events === 0) site.faults.push("No ended pauses, or no events, were stored to be bounded")

    const waiting = agent.say("wait")
    await until(() => query(site.home, "SELECT 1 FROM pauses WHERE owner IS NOT NULL").length > 0)
    rmSync(site.file)
    site.expect("A pause in a deleted store", await waiting, /was deleted/)
    site.expect("A call beside a deleted store", await agent.say("hello"), /hello/)
    return {
      title: "Faults of an SQLite store",
      rows: [
        atMost("Ended pauses, of 190 MiB", pauses, "MiB", 72),
        atMost("Stream events, of 114 MiB", events, "MiB", 72),
        atMost("Faults", site.faults.length, "", 0)
      ],
      faults: site.faults
    }
  })
