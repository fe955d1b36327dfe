// Two instances of a team's server take turns in shared conversations, while their connections to PostgreSQL fail.
import { once } from "node:events"
import { setTimeout as sleep } from "node:timers/promises"
import Pg from "pg"
import { pgbouncer, startPgBouncer } from "../../test/support/pgbouncer.mjs"
import { startRelay } from "../../test/support/relay.mjs"
import { encode, greeting, httpPoster, openSession } from "../support/clients.mjs"
import { Lab, programs } from "../support/processes.mjs"
import { atLeast, atMost } from "../support/report.mjs"
import { chat } from "./Cluster.mjs"
import { startProvider } from "./provider.mjs"
import { until } from "./Rig.mjs"

const title = `Outages of PostgreSQL${pgbouncer ? ", behind PgBouncer" : ""}`
const server = process.env.SIGNALBOX_TEST_POSTGRES

const outageKinds = {
  "all connections fall silent": (relay) => relay.silence(),
  "all connections are cut": (relay) => relay.cut(),
  "a transaction falls silent": (relay) => relay.failAt(/INSERT INTO signals/, "silence"),
  "a bill is cut off": (relay) => relay.failAt(/UPDATE spend/, "cut"),
  "a release is cut off": (relay) => relay.failAt(/DELETE FROM conversation_holds/, "cut"),
  "a reservation's commit is hidden": (relay) => relay.failAt(/INSERT INTO spend/, "hide commit"),
  "a job's commit is hidden": (relay) => relay.failAt(/INSERT INTO jobs/, "hide commit"),
  "the server is away for 12 s": async (relay) => {
    relay.refuse(true)
    relay.cut()
    await sleep(12_000)
    relay.refuse(false)
  }
}

const secondsOf = async (work) => {
  const began = performance.now()
  await Promise.race([work, sleep(90_000, undefined, { ref: false })])
  return (performance.now() - began) / 1000
}

const startTeam = async (lab) => {
  const schema = `soak_${crypto.randomUUID().slice(-12)}`
  const admin = new Pg.Pool({ connectionString: server, options: `-c search_path=${schema}` })
  lab.defer(() => admin.query(`DROP SCHEMA IF EXISTS ${schema} CASCADE`).finally(() => admin.end()))
  const pooler = pgbouncer && (await startPgBouncer(server, "default_pool_size = 80"))
  lab.defer(() => pooler?.stop())
  const relay = await startRelay(`${pooler?.url ?? server}?schema=${schema}`)
  lab.defer(relay.close)

  const mock = { url: await startProvider(lab), contextWindow: 1_000_000 }
  const home = lab.home({ store: relay.url, auth: { tokens: true }, models: { endpoints: { mock } } })
  const creating = lab.start([programs.command, "tokens", "create", "agent"], { home, probe: false })
  const authorization = `Bearer ${String(await once(creating.child.stdout, "data")).trim()}`
  const startInstance = async () => {
    const instance = await lab.listen((port) => [programs.command, "serve", "--port", port], { home, probe: false })
    const send = httpPoster(lab, instance.port)
    // A kept connection can be reused just as the server closes it, which would pass for a fault.
    const post = (headers, body) => send({ ...headers, authorization, connection: "close" }, body)
    return { ...instance, post, session: await openSession(post) }
  }
  const count = async (from) => Number((await admin.query(`SELECT count(*) FROM ${from}`)).rows[0].count)
  return { relay, count, instances: [await startInstance(), await startInstance()] }
}

export const outages = ({ faultRounds, random }) =>
  Lab.use(async (lab) => {
    if (server === undefined)
      return { title: `${title}: NOT run, as SIGNALBOX_TEST_POSTGRES is not set`, rows: [], faults: [] }
    const { relay, count, instances } = await startTeam(lab)
    const run = { isGoing: true, sent: 0, answered: instances.map(() => 0), saved: [], slowest: 0, faults: [] }

    const talk = async ({ post, session }, index) => {
      while (run.isGoing) {
        const token = `token${++run.sent}x`
        const text = await chat(post, session, `shared-${run.sent >> 3}`, token).catch(String)
        if (!text.includes(`answer to ${token}`)) continue
        run.answered[index]++
        if (!text.includes("could not be saved")) run.saved.push(token)
      }
    }
    // A new session takes one read and one write, and waits for no other caller.
    const knock = async ({ post }) => {
      while (run.isGoing) {
        const answer = post({}, encode(0, "initialize", greeting)).catch((error) => ({ status: error }))
        run.slowest = Math.max(run.slowest, await secondsOf(answer))
        const { status } = await answer
        if (status !== 200 && status !== 503) run.faults.push(`A handshake was answered with ${status}`)
        await sleep(100)
      }
    }
    const working = Promise.all([...instances.map(talk), ...instances.map(knock)])

    for (let round = 0; round < faultRounds; round++) {
      for (const [name, cause] of Object.entries(outageKinds)) {
        await sleep(random.below(500))
        await secondsOf(cause(relay))
        const before = [...run.answered]
        const isServing = await until(() => run.answered.every((turns, index) => turns > before[index] + 2))
        if (!isServing) run.faults.push(`No service for a minute after ${name}`)
      }
    }
    run.isGoing = false
    await secondsOf(working)

    const leftOver = async () =>
      (await count("conversation_holds")) +
      (await count("spend WHERE cost IS NULL")) +
      (await count(`jobs WHERE job LIKE '%"status":"running"%'`))
    await until(async () => (await leftOver()) === 0)
    const held = await leftOver()
    let lost = 0
    for (const token of run.saved)
      lost += Number((await count(`conversation_turns WHERE ltrim(search, chr(10)) LIKE '${token} %'`)) !== 1)
    relay.silence()
    const stopping = await secondsOf(Promise.all(instances.map(({ stop }) => stop())))
    return {
      title,
      rows: [
        { name: "Outages", value: faultRounds * Object.keys(outageKinds).length, unit: "" },
        atLeast("Acknowledged turns", run.saved.length, "", 1),
        atMost("Lost turns", lost, "", 0),
        atMost("Slowest answer to a handshake", run.slowest, "s", 15),
        atMost("Conversations, reservations and jobs left held", held, "", 0),
        atMost("Tables in the schema public", await count("pg_tables WHERE schemaname = 'public'"), "", 0),
        atMost("From SIGTERM to exit, on silent connections", stopping, "s", 15),
        atMost("Faults", run.faults.length, "", 0)
      ],
      faults: run.faults.slice(0, 20)
    }
  })
