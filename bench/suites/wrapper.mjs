// A stdio server behind `signalbox serve`, with one rule and the default settings. Memory and wake-ups are read from /proc.
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import { stdioCaller, stdioRequester } from "../support/clients.mjs"
import { drive, median } from "../support/measure.mjs"
import { Lab, programs } from "../support/processes.mjs"
import { atMost } from "../support/report.mjs"

const STARTS = 15
const CALLS = 20
const WRAPPERS = 24
const SETTLE_SECONDS = 15
/** The time of a session's last call is stored up to 30 seconds later. */
const IDLE_AFTER_SECONDS = 35
/** Long enough for two rounds of all that an idle wrapper does more often than once a minute. */
const WATCH_SECONDS = 60

const server = [process.execPath, programs.sdk1]
const env = { ECHO_TOKEN: "not-a-real-token" }
const config = {
  rules: [{ name: "no-drop", when: "tool == 'echo' && args.message.contains('DROP')", action: "block" }],
  mcpServers: { echo: { command: server[0], args: server.slice(1), env: { ECHO_TOKEN: "$ECHO_TOKEN" } } }
}

const asInitWrites = (home) => ["--home", home, "--server", "echo", "--env", "all,ECHO_TOKEN", "--", ...server]

const wrap = (lab, home, flags = asInitWrites(home)) =>
  lab.start([programs.command, "serve", ...flags], { home, env, probe: false })

/** Starts a server, and gives the milliseconds until it has listed its tool. */
const timeToList = async (start) => {
  const began = performance.now()
  const started = start()
  const { result } = await (await stdioRequester(started))("tools/list")
  const elapsed = performance.now() - began
  const isListed = result?.tools.some(({ name }) => name === "echo" || name === "echo__echo")
  if (!isListed) throw new Error(`The tool was not listed:\n${started.stderr()}`)
  await started.stop()
  return elapsed
}

export const wrapperStart = () =>
  Lab.use(async (lab) => {
    const home = lab.home(config)
    const contenders = Object.entries({
      "SDK 1.32, direct": () => lab.start([programs.sdk1], { home, env, probe: false }),
      "As init --wrap writes it": () => wrap(lab, home),
      "--server NAME": () => wrap(lab, home, ["--server", "echo"]),
      "-- COMMAND": () => wrap(lab, home, ["--", ...server]),
      "All of mcpServers, beside the model tools": () => wrap(lab, home, [])
    })
    const times = contenders.map(() => [])
    for (let turn = 0; turn <= STARTS; turn++) {
      for (const [index, [, start]] of contenders.entries()) times[index].push(await timeToList(start))
    }
    const medians = times.map((all) => median(all.slice(1)))
    const [direct, ...proxied] = medians.slice(0, -1)
    const rows = [
      ...contenders.map(([name], index) => ({ name, value: medians[index], unit: "ms" })),
      { name: "The very first wrapped start", value: times[1][0], unit: "ms" },
      atMost("The slowest proxy over direct", Math.max(...proxied) / direct, "x", 1.3),
      atMost("All of mcpServers over direct", medians.at(-1) / direct, "x", 1.3)
    ]
    return { title: "A wrapped server, from spawn to the answer to tools/list", rows }
  })

const figureIn = (file, name) => Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(readFileSync(file, "utf8"))[1])

const sum = (values) => values.reduce((total, value) => total + value, 0)

const privateMegabytes = ({ child }) => (figureIn(`/proc/${child.pid}/smaps_rollup`, "Pss_Anon") * 1024) / 1e6

/** Each time that one of its threads goes to sleep, it has been woken. */
const wakeUps = ({ child }) => {
  const threads = `/proc/${child.pid}/task`
  return sum(readdirSync(threads).map((id) => figureIn(`${threads}/${id}/status`, "voluntary_ctxt_switches")))
}

const bytesWritten = ({ child }) => figureIn(`/proc/${child.pid}/io`, "wchar")

const withProc = (title, measure) => async () =>
  existsSync("/proc/self/smaps_rollup")
    ? { title, rows: await Lab.use(measure) }
    : { title: `${title}: skipped, since it needs Linux`, rows: [] }

/** A home that a wrapper has run in before, so that the compiled code has been saved. */
const usedHome = async (lab) => {
  const home = lab.home(config)
  await timeToList(() => wrap(lab, home))
  return home
}

export const wrapperMemory = withProc(
  `Pss_Anon after ${CALLS} calls and ${SETTLE_SECONDS} idle seconds`,
  async (lab) => {
    const wrapper = wrap(lab, await usedHome(lab))
    const node = lab.start(["-e", "process.stdin.resume()"], { probe: false })
    await drive(await stdioCaller(wrapper, { lists: true }), CALLS, 1)
    await sleep(SETTLE_SECONDS * 1000)
    const [ours, idle] = [wrapper, node].map(privateMegabytes)
    return [
      { name: "The wrapper", value: ours, unit: "MB" },
      { name: "An idle Node", value: idle, unit: "MB" },
      atMost("The wrapper above Node", ours - idle, "MB", 30)
    ]
  }
)

export const wrapperIdle = withProc(`${WRAPPERS} idle wrappers on one store, in all`, async (lab) => {
  const home = await usedHome(lab)
  const wrappers = []
  const callers = []
  while (wrappers.length < WRAPPERS) {
    wrappers.push(wrap(lab, home))
    callers.push(await stdioCaller(wrappers.at(-1), { lists: true }))
    await callers.at(-1)()
  }
  await sleep(IDLE_AFTER_SECONDS * 1000)
  const count = () => [wakeUps, bytesWritten].map((figure) => sum(wrappers.map(figure)))
  const before = count()
  await sleep(WATCH_SECONDS * 1000)
  const [woken, written] = count().map((after, index) => (after - before[index]) / WATCH_SECONDS)
  for (const call of callers) await call()
  return [atMost("Wake-ups", woken, "/s", 37), atMost("Written", written / 1000, "KB/s", 5.2)]
})
