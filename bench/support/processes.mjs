// Starts the servers under measurement: each with a clean environment and a home of its own, on loopback only.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { connect, createServer } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"

export const root = fileURLToPath(new URL("../..", import.meta.url))

export const programs = {
  bare: join(root, "bench/servers/bare.mjs"),
  relay: join(root, "bench/servers/relay.mjs"),
  sdk1: join(root, "bench/servers/sdk1.mjs"),
  sdk2: join(root, "bench/servers/sdk2.mjs"),
  effect4: join(root, "bench/servers/effect4/server.mjs"),
  proxy: join(root, "node_modules/mcp-proxy/dist/bin/mcp-proxy.mjs"),
  echo: join(root, "examples/dist/echo-server.js"),
  layered: join(root, "bench/dist/layered.js"),
  command: join(root, "dist/bin/signalbox.js")
}

const freePort = async () => {
  const listener = createServer().listen(0, "127.0.0.1")
  await once(listener, "listening")
  const { port } = listener.address()
  await new Promise((resolve) => listener.close(resolve))
  return port
}

const isListening = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(Boolean(socket.destroy()))).on("error", () =>
      resolve(false)
    )
  })

/** Owns the processes and folders of one measurement. */
export class Lab {
  #cleanUps = []

  home(config) {
    const home = mkdtempSync(join(tmpdir(), "signalbox-bench-"))
    if (config !== undefined) writeFileSync(join(home, "config.json"), JSON.stringify(config))
    this.defer(() => rmSync(home, { recursive: true, force: true }))
    return home
  }

  defer(cleanUp) {
    this.#cleanUps.unshift(cleanUp)
  }

  start(args, { config, home = this.home(config), cwd = home, env = {}, probe = true, node = process.execPath } = {}) {
    const flags = probe ? ["--expose-gc", "--require", join(root, "bench/support/probe.cjs")] : []
    const child = spawn(node, [...flags, ...args], {
      cwd,
      env: { PATH: process.env.PATH, HOME: home, SIGNALBOX_HOME: home, ...env },
      stdio: ["pipe", "pipe", "pipe", ...(probe ? ["ipc"] : [])]
    })
    let stderr = ""
    child.stderr.on("data", (chunk) => {
      stderr = (stderr + chunk).slice(-4000)
    })
    child.stdin.on("error", () => {})
    const exited = once(child, "exit")
    const stop = (signal = "SIGTERM") => {
      child.kill(signal)
      return exited
    }
    this.defer(stop)
    const read = async (question = "cpu") => {
      child.send(question)
      return (await once(child, "message"))[0]
    }
    return { child, home, stop, read, stderr: () => stderr }
  }

  /** `argsFor` gets the port. */
  async listen(argsFor, options = {}) {
    const port = options.port ?? (await freePort())
    const server = this.start(argsFor(String(port)), options)
    server.child.stdout.resume()
    while (!(await isListening(port))) {
      if (server.child.exitCode !== null) throw new Error(`A server did not start:\n${server.stderr()}`)
      await sleep(20)
    }
    return { ...server, port }
  }

  static async use(work) {
    const lab = new Lab()
    try {
      return await work(lab)
    } finally {
      for (const cleanUp of lab.#cleanUps) await cleanUp()
    }
  }
}
