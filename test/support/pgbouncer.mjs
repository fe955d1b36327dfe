// A throwaway PgBouncer on loopback, in session mode, before a PostgreSQL server.
import { spawn } from "node:child_process"
import { once } from "node:events"
import * as Fs from "node:fs"
import * as Net from "node:net"
import * as Path from "node:path"

export const pgbouncer = process.env.SIGNALBOX_TEST_PGBOUNCER || undefined

const freePort = async () => {
  const listener = Net.createServer().listen(0, "127.0.0.1")
  await once(listener, "listening")
  const { port } = listener.address()
  await once(listener.close(), "close")
  return port
}

export const startPgBouncer = async (target, ...settings) => {
  const { hostname, port: serverPort, username, password } = new URL(target)
  // Under /tmp and open to all, because PgBouncer refuses to run as root.
  const folder = Fs.mkdtempSync("/tmp/signalbox-pgbouncer-")
  Fs.chmodSync(folder, 0o755)
  const port = await freePort()
  const [users, config] = [Path.join(folder, "users.txt"), Path.join(folder, "pgbouncer.ini")]
  Fs.writeFileSync(users, `"${username}" "${password}"\n`)
  const lines = [
    ...["[databases]", `* = host=${hostname} port=${serverPort}`, "[pgbouncer]", "pool_mode = session"],
    ...["listen_addr = 127.0.0.1", `listen_port = ${port}`, "unix_socket_dir ="],
    ...["auth_type = scram-sha-256", `auth_file = ${users}`, ...settings]
  ]
  Fs.writeFileSync(config, `${lines.join("\n")}\n`)
  const child = spawn(pgbouncer, [...(process.getuid?.() === 0 ? ["-u", "nobody"] : []), config], { env: {} })
  const ended = once(child, "close")
  let log = ""
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk
      if (log.includes("process up")) resolve()
    })
    ended.then(() => reject(new Error(`PgBouncer did not start:\n${log}`)), reject)
  })
  const stop = async () => {
    child.kill("SIGKILL")
    await ended
    Fs.rmSync(folder, { recursive: true })
  }
  return { url: Object.assign(new URL(target), { port }).href, stop }
}
