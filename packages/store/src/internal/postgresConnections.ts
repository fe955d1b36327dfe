/**
 * Connections to PostgreSQL that notice when they go silent, as they do after a failover or when a firewall forgets
 * them. A time-out alone cannot tell that from a slow statement, so the server is asked on a new connection.
 */
import type { Socket } from "node:net"
import Pg from "pg"

const connectMillis = 5000
/** How long a statement may go without a byte in either direction before the server is asked about it. */
const quietMillis = 5000
const askMillis = 1500
/** An answer that was already on its way when the server was asked gets this long to arrive. */
const graceMillis = 300
const statementMillis = 60_000

/** Set by statements, because poolers refuse or drop most start-up options. */
const settle = `SELECT pg_backend_pid() AS pid,
  set_config('search_path', $1, false),
  set_config('statement_timeout', '${statementMillis}', false),
  set_config('idle_in_transaction_session_timeout', '10s', false),
  set_config('lock_timeout', '12s', false)`

/**
 * Whether a backend is working on a statement. One that waits for us inside a transaction is ended, since it holds
 * locks that the server would not take back while a message is half sent.
 */
const inquire = `SELECT is_working,
    CASE WHEN NOT is_working AND is_stuck THEN pg_terminate_backend(pid) END
  FROM (
    SELECT pid, state = 'active' AND wait_event_type IS DISTINCT FROM 'Client' AS is_working,
      xact_start IS NOT NULL AND state_change < now() - interval '${quietMillis - 1000} milliseconds' AS is_stuck
    FROM pg_stat_activity WHERE pid = $1 AND application_name = current_setting('application_name')
  ) AS backend`

const isWorking = async (config: Pg.ClientConfig, pid: number): Promise<boolean> => {
  const client = new Pg.Client({ ...config, connectionTimeoutMillis: askMillis, query_timeout: askMillis })
  try {
    await client.on("error", () => {}).connect()
    return (await client.query<{ is_working: boolean }>(inquire, [pid])).rows[0]?.is_working === true
  } catch {
    return false
  } finally {
    client.end().catch(() => {})
  }
}

/** What `pg` keeps on a client and its types leave out. */
interface Internals {
  readonly connection: { readonly stream: Socket }
  readonly readyForQuery: boolean
  processID: number
}

const internalsOf = (client: Pg.ClientBase) => client as unknown as Internals

const silence = () => Object.assign(new Error("its connection went silent"), { code: "ETIMEDOUT" })

export interface Connections {
  readonly pool: Pg.Pool
  /** A connection outside the pool, which its caller ends. */
  readonly single: () => { readonly client: Pg.Client; readonly ready: Promise<unknown> }
}

export const make = (given: Pg.ClientConfig, schema: string, max: number): Connections => {
  const config = {
    ...given,
    connectionTimeoutMillis: connectMillis,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000
  }
  const idle = new Set<Pg.ClientBase>()

  const watch = (client: Pg.ClientBase) => {
    const internals = internalsOf(client)
    const socket = internals.connection.stream
    const traffic = () => socket.bytesRead + socket.bytesWritten
    let quiet = { traffic: 0, millis: 0 }
    const look = async () => {
      // The goodbye of a silent connection is never answered either.
      if (socket.writableEnded) return void socket.destroy()
      if (internals.readyForQuery) return
      const before = traffic()
      quiet = { traffic: before, millis: quietMillis + (before === quiet.traffic ? quiet.millis : 0) }
      const isSlow = quiet.millis <= statementMillis && (await isWorking(config, internals.processID))
      if (!isSlow) await new Promise((resolve) => setTimeout(resolve, graceMillis))
      if (isSlow || traffic() !== before) return void socket.setTimeout(quietMillis)
      // What silenced one has most likely silenced the rest, and each would cost its next user the same wait.
      for (const each of [client, ...idle]) internalsOf(each).connection.stream.destroy(silence())
    }
    socket.setTimeout(quietMillis).on("timeout", look)
    client.on("end", () => idle.delete(client))
  }

  const prepare = async (client: Pg.ClientBase) => {
    watch(client)
    const { rows } = await client.query<{ pid: number }>(settle, [`"${schema}"`])
    // A pooler makes up the id that it reports, and statements are cancelled by it.
    internalsOf(client).processID = rows[0]?.pid ?? 0
  }

  const pool = new Pg.Pool({ ...config, max, onConnect: prepare })
    // An idle connection that breaks is dropped by the pool, and the next statement opens another.
    .on("error", () => {})
    .on("acquire", (client) => idle.delete(client))
    .on("release", (error, client) => error || idle.add(client))
    .on("remove", (client) => idle.delete(client))

  return {
    pool,
    single: () => {
      // Its next statement reports a connection that has broken.
      const client = new Pg.Client(config).on("error", () => {})
      return { client, ready: client.connect().then(() => prepare(client)) }
    }
  }
}
