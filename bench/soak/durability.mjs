// Whether what the command acknowledges is in the store: with eight processes at once, and through kill -9.
import { setTimeout as sleep } from "node:timers/promises"
import { Lab } from "../support/processes.mjs"
import { atLeast, atMost } from "../support/report.mjs"
import { Cluster } from "./Cluster.mjs"

const writerCount = 8
const lanes = 3

const report = async (title, cluster, more = []) => {
  const lost = await cluster.audit()
  const rows = Object.keys(lost).flatMap((kind) => [
    atLeast(`Acknowledged ${kind}`, cluster[kind].length, "", 1),
    atMost(`Lost ${kind}`, lost[kind], "", 0)
  ])
  return {
    title,
    rows: [...more, ...rows, atMost("Faults", cluster.faults.length, "", 0)],
    faults: cluster.faults.slice(0, 20)
  }
}

/** Every third turn goes to a conversation that all processes share. */
const conversationOf = (own, turn) => (turn % 3 === 0 ? `shared-${Math.floor(turn / 30)}` : own)

export const writers = ({ turnsEach }) =>
  Lab.use(async (lab) => {
    const cluster = await Cluster.open(lab)
    // They start together, and so also race to create the database.
    const servers = Array.from({ length: writerCount }, () => cluster.serve())
    const posts = await Promise.all(servers.map(({ ready }) => ready))
    const write = async (post, writer) => {
      const deciding = []
      for (let turn = 0; turn < turnsEach; turn++) {
        const session = await cluster.openSession(post)
        await cluster.addTurn(post, session, conversationOf(`own-${writer}`, turn))
        if (turn % 25 === 0) deciding.push(cluster.decide(await cluster.pause(post, session)).ended)
      }
      await Promise.all(deciding)
    }
    await Promise.all(posts.map((post, writer) => post && write(post, writer)))
    await Promise.all(servers.map(({ stop, ended }) => stop() && ended))
    return report(`${writerCount} processes writing one file`, cluster)
  })

/** Kills a process after a random share of `millis`, and says whether it was still running. */
const killWithin = async ({ child, ended }, millis, random) => {
  await Promise.race([ended, sleep(random.below(millis), undefined, { ref: false })])
  const wasRunning = child.kill("SIGKILL")
  await ended
  return wasRunning
}

/** One process's life. It writes without rest until it is killed, which one in ten is while it starts. */
const liveAndDie = async (cluster, run, life, random) => {
  const began = performance.now()
  const server = cluster.serve()
  if (run.startMillis > 0 && random.chance(0.1)) return killWithin(server, run.startMillis, random)
  const post = await server.ready
  if (post === undefined) return false
  run.startMillis = performance.now() - began
  const session = await cluster.openSession(post)
  await cluster.addTurn(post, session, `own-${life}-0`)
  run.pauses.push(await cluster.pause(post, session))
  // Counted in turns, so that the kills fall all over a turn's course on a slow machine too.
  const warm = performance.now()
  await cluster.addTurn(post, await cluster.openSession(post), `own-${life}-1`)
  const lifeMillis = 8 * (performance.now() - warm)
  const write = async (writer) => {
    try {
      for (let turn = 0; ; turn++) {
        const conversation = turn % 3 === 0 ? `shared-${life >> 2}` : `own-${life}-${writer}`
        await cluster.addTurn(post, await cluster.openSession(post), conversation)
      }
    } catch (error) {
      if (!server.child.killed) cluster.faults.push(error.message)
    }
  }
  const [wasRunning] = await Promise.all([killWithin(server, lifeMillis, random), write(0), write(1)])
  return wasRunning
}

/** Decides the pauses as they come, while servers die around it. A third of these commands are killed too. */
const decideAll = async (cluster, run, random) => {
  let millis = 0
  while (run.isGoing || run.pauses.length > 0) {
    const pause = run.pauses.shift()
    const began = performance.now()
    if (pause === undefined) await sleep(20)
    else if (millis > 0 && random.chance(0.33)) run.commands += await killWithin(cluster.decide(pause), millis, random)
    else {
      await cluster.decide(pause).ended
      millis = performance.now() - began
    }
  }
}

export const kills = ({ killCount, random }) =>
  Lab.use(async (lab) => {
    const cluster = await Cluster.open(lab)
    const run = { lives: 0, servers: 0, commands: 0, startMillis: 0, pauses: [], isGoing: true }
    const lane = async (own) => {
      while (run.lives < killCount) if (await liveAndDie(cluster, run, run.lives++, own)) run.servers++
    }
    const killing = Promise.all(Array.from({ length: lanes }, () => lane(random.fork()))).finally(() => {
      run.isGoing = false
    })
    await Promise.all([killing, decideAll(cluster, run, random.fork())])
    return report("kill -9 at random moments", cluster, [
      atLeast("Servers killed", run.servers, "", killCount),
      { name: "Deciding commands killed", value: run.commands, unit: "" }
    ])
  })
