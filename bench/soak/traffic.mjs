// Mixed calls from clients that misbehave, in rounds. Between rounds all comes to rest, and what is held is counted.
import { setTimeout as sleep } from "node:timers/promises"
import { Lab } from "../support/processes.mjs"
import { atLeast, atMost } from "../support/report.mjs"
import { makeCall, upstreams } from "./calls.mjs"
import { overHttp, overStdio, overWebSocket } from "./clients.mjs"
import { Hooks } from "./Hooks.mjs"
import { levelRow } from "./level.mjs"
import { Rig, until } from "./Rig.mjs"
import { Tally } from "./Tally.mjs"

const callsAtOnce = 16
const callsBetweenKills = 2500
const callsBetweenHooks = { socket: 50, command: 2000 }
const manners = { plain: 970, cancel: 15, resume: 14, slow: 1 }
const kindFor = { cancel: "steps", resume: "steps", slow: "flood" }

/** Makes up to `count` calls, several at a time, while `goesOn`. */
const work = (client, { tally, goesOn }, random, count, asks = false) => {
  let left = count
  const worker = async () => {
    while (left-- > 0 && goesOn() && !client.isGone) {
      const manner = random.weighted(manners)
      const request = makeCall(random, kindFor[manner] ?? (asks && random.chance(0.1) ? "ask" : undefined))
      const call = tally.begin({ ...request, label: `${request.name} ${request.label}, ${manner}, ${client.name}` })
      client.send(call, request, manner)
      const outcome = await call.ended
      if (outcome === "session expired") left = 0
      if (outcome === "upstream down") await sleep(50)
    }
  }
  return Promise.all(Array.from({ length: callsAtOnce }, worker))
}

/** One client's stay. A third end with calls in flight. */
const visit = async (connect, round, random) => {
  const isModern = random.chance(0.5)
  // A session that can be asked gets processes of its own, so those are few.
  const asks = !isModern && random.chance(0.03)
  const [count, vanishes, listens] = [10 + random.below(400), random.chance(0.33), random.chance(0.5)]
  const client = await connect({ isModern, asks, listens })
  client.name = `${connect.name}, ${isModern ? "2026-07-28" : "handshake"}`
  round.tally.note(`clients ${client.name}`)
  await work(client, round, random.fork(), count, asks)
  if (!vanishes) return client.leave()
  const last = work(client, { ...round, goesOn: () => true }, random.fork(), 50, asks)
  await sleep(count % 5)
  client.vanish()
  return last
}

const askPid = async ({ tally }, client, name) => {
  let pid
  const isRight = (text) => {
    pid = Number(text)
    return pid > 0
  }
  const call = tally.begin({ label: "pid", isRight })
  client.send(call, { method: "tools/call", name: `${name}__pid`, args: {} }, "plain")
  await call.ended
  return pid
}

const killAtRandom = async (rig, resident, round, random) => {
  for (let isFirst = true; round.goesOn(); isFirst = false) {
    // Even a short round has one.
    const due = round.tally.started + random.below(isFirst ? callsBetweenKills / 4 : 2 * callsBetweenKills)
    while (round.goesOn() && round.tally.started < due) await sleep(20)
    const name = random.pick(upstreams)
    const pid = await (random.chance(0.7) ? rig.pidOf(name) : askPid(round, resident, name))
    if (isFirst || round.goesOn()) await rig.kill(name, pid)
  }
}

const useHooks = async (hooks, how, { tally, goesOn }, random) => {
  do {
    const due = tally.started + callsBetweenHooks[how]
    await hooks.use(random, how)
    while (goesOn() && tally.started < due) await sleep(20)
  } while (goesOn())
}

/** These are rare in the mix, and even a short round should have one. */
const callOnce = ({ tally }, client, kind, random) => {
  const request = makeCall(random, kind)
  const call = tally.begin(request)
  client.send(call, request, "plain")
  return call.ended
}

const playRound = async (rig, hooks, resident, round, random) => {
  const { tally, goesOn } = round
  const http = (options) => overHttp(tally, rig.http.port, options)
  const websocket = (options) => overWebSocket(tally, rig.http.port, options)
  const stdio = (options) => overStdio(tally, rig.startStdio(), options)
  const visits = async (connect, own) => {
    while (goesOn()) await visit(connect, round, own)
  }
  await Promise.all([
    ...[http, http, http, websocket, websocket].map((connect) => visits(connect, random.fork())),
    visit(stdio, { tally, goesOn: () => true }, random.fork()),
    work(resident, round, random.fork(), Number.POSITIVE_INFINITY),
    ...["records", "review"].map((kind) => callOnce(round, resident, kind, random.fork())),
    ...["socket", "command"].map((how) => useHooks(hooks, how, round, random.fork())),
    killAtRandom(rig, resident, round, random.fork())
  ])
  // Its upstreams are then all running, as in every other sample.
  for (const name of upstreams) await until(() => askPid(round, resident, name))
}

const countRows = (counts) =>
  Object.entries(counts)
    .sort()
    .map(([name, value]) => ({ name, value, unit: "" }))

/** For each quantity in a sample: its name, its unit and its allowed growth. */
const quantities = (heapGrowth) => ({
  httpHeap: ["Heap on HTTP", "MiB", heapGrowth],
  stdioHeap: ["Heap on stdio", "MiB", heapGrowth],
  hookHeap: ["Heap for hooks", "MiB", heapGrowth],
  fibers: ["Fibers", "", 4],
  descriptors: ["Sockets, pipes and files", "", 8],
  children: ["Children", "", 1],
  database: ["Database", "MiB", 4],
  log: ["Its write-ahead log", "MiB", 16]
})

/** A fault ends the run early, with too few samples to judge. */
const levelsOf = (samples, heapGrowth) =>
  samples.length < 4
    ? []
    : Object.entries(quantities(heapGrowth)).map(([key, [name, unit, slack]]) =>
        levelRow(
          name,
          samples.map((sample) => sample[key]),
          unit,
          slack
        )
      )

const report = (tally, levels, orphans) => {
  const rows = [
    ...countRows(tally.outcomes),
    ...countRows(tally.events),
    atLeast("Kills", tally.events["upstreams killed"] ?? 0, "", 1),
    atLeast("Large results", tally.right.records ?? 0, "", 1),
    atLeast("Reviews", tally.right.review ?? 0, "", 1),
    atMost("Faults", tally.faultCount, "", 0),
    atLeast("Calls with the right answer", (100 * tally.outcomes["right answer"]) / tally.started, "%", 75),
    atMost("Children left after shutdown", orphans, "", 0)
  ]
  return {
    title: `${tally.started} mixed calls`,
    rows: [...rows, ...levels],
    faults: tally.faults
  }
}

export const traffic = ({ calls, rounds, heapGrowth, random, log }) =>
  Lab.use(async (lab) => {
    const tally = new Tally()
    const watchdog = setInterval(() => tally.failOverdue(), 5000)
    lab.defer(() => clearInterval(watchdog))
    const rig = await Rig.start(lab, tally)
    const resident = Object.assign(await overStdio(tally, rig.stdio, { isModern: false }), { name: "resident stdio" })
    const hooks = await Hooks.start(rig)
    const samples = []
    const play = async () => {
      for (let round = 1; round <= rounds && tally.faultCount === 0; round++) {
        const goesOn = () => tally.started < (calls * round) / rounds && tally.faultCount === 0
        await playRound(rig, hooks, resident, { tally, goesOn }, random.fork())
        samples.push(await rig.sample(hooks))
        log({ calls: tally.started, ...samples.at(-1) })
      }
      // Idle connections are kept for a while. What has leaked is still there after a minute.
      await until(async () => {
        if (levelsOf(samples, heapGrowth).every(({ met }) => met)) return true
        await sleep(1000)
        samples[samples.length - 1] = await rig.sample(hooks)
      })
    }
    await Promise.race([play(), rig.crash])
    const [[code]] = await Promise.all([rig.http.stop(), resident.leave()])
    if (code !== 0) tally.fault(`The HTTP server exited with ${code}:\n${rig.http.stderr()}`)
    await until(() => rig.children().length === 0)
    return report(tally, levelsOf(samples, heapGrowth), rig.children().length)
  })
