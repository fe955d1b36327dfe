// Processes of the command on one home, and a record of all that they acknowledged.
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { encode, httpPoster, messagesIn, openSession } from "../support/clients.mjs"
import { programs } from "../support/processes.mjs"
import { model, startProvider } from "./provider.mjs"
import { query } from "./Rig.mjs"

const rule = {
  name: "ask",
  when: "tool == 'chat' && args.session_id == 'paused'",
  action: "pause",
  timeout: "2h",
  detachAfter: "1ms"
}

export const chat = async (post, session, conversation, token) => {
  const params = { name: "chat", arguments: { model, instructions: token, session_id: conversation } }
  const { body } = await post(session, encode(1, "tools/call", params))
  const { result, error } = messagesIn(body).at(-1)
  return error?.message ?? result.content.map(({ text }) => text).join("\n")
}

export class Cluster {
  turns = []
  sessions = []
  decisions = []
  faults = []
  #tokens = 0

  static async open(lab) {
    const cluster = Object.assign(new Cluster(), { lab, home: lab.home() })
    const mock = { url: await startProvider(lab), contextWindow: 1_000_000 }
    writeFileSync(join(cluster.home, "config.json"), JSON.stringify({ models: { endpoints: { mock } }, rules: [rule] }))
    return cluster
  }

  start(...args) {
    const started = this.lab.start([programs.command, ...args], { home: this.home, probe: false })
    started.child.stdout.resume()
    const ended = once(started.child, "close").then(([code]) => {
      const [line] = /.*(\bERROR\b|locked).*/i.exec(started.stderr()) ?? []
      if (line !== undefined || code > 0)
        this.faults.push(`${args[0]} exited with ${code}: ${line ?? started.stderr()}`)
      return code
    })
    return { ...started, ended }
  }

  /** `ready` gives the function that posts to it, or nothing if it ended first. */
  serve() {
    const server = this.start("serve", "--port", "0")
    const listening = new Promise((resolve) => {
      server.child.stderr.on("data", () => {
        const port = /127\.0\.0\.1:(\d+)\/mcp/.exec(server.stderr())?.[1]
        if (port !== undefined) resolve(port)
      })
      server.ended.then(() => resolve())
    })
    return { ...server, ready: listening.then((port) => port && httpPoster(this.lab, port)) }
  }

  async openSession(post) {
    const session = await openSession(post)
    this.sessions.push(session)
    return session
  }

  async addTurn(post, session, conversation) {
    const token = `token${++this.#tokens}x`
    const text = await chat(post, session, conversation, token)
    if (text.includes(`answer to ${token}`)) this.turns.push({ conversation, token })
    else this.faults.push(`A turn failed: ${text}`)
  }

  /** Makes a call that waits for a person. */
  async pause(post, session) {
    const token = `token${++this.#tokens}x`
    const text = await chat(post, session, "paused", token)
    const id = /pause ([0-9a-f]+)\)/.exec(text)?.[1]
    if (id === undefined) throw new Error(`A call was not paused: ${text}`)
    return { id, token }
  }

  /** Decides as a person would, with the command. */
  decide(pause) {
    const result = { content: [{ type: "text", text: `decided ${pause.token}` }] }
    const command = this.start("pauses", "mock", pause.id, "--result", JSON.stringify(result))
    return { ...command, ended: command.ended.then((code) => code === 0 && this.decisions.push(pause)) }
  }

  /** Counts what was acknowledged and is not there. Sessions and decisions are asked of a new process. */
  async audit() {
    const server = this.serve()
    const post = await server.ready
    if (post === undefined) throw new Error(`The store cannot be served any more:\n${server.stderr()}`)
    const lost = { turns: 0, sessions: 0, decisions: 0 }
    for (const session of this.sessions) if ((await post(session, encode(1, "ping"))).status !== 200) lost.sessions++
    const session = await openSession(post)
    for (const { token } of this.decisions) {
      if (!(await chat(post, session, "paused", token)).includes(`decided ${token}`)) lost.decisions++
    }
    await server.stop()
    const stored = query(
      this.home,
      "SELECT id || ' ' || ltrim(search, char(10)) FROM conversation_turns JOIN conversations ON ref = conversation"
    )
    const whole = new Set(stored)
    lost.turns = this.turns.filter(
      ({ conversation: id, token }) => !whole.has(`${id} ${token} answer to ${token}`)
    ).length
    if (whole.size < stored.length) this.faults.push("A turn was stored twice")
    const miscounted = query(
      this.home,
      "SELECT id FROM conversations WHERE turns <> (SELECT count(*) FROM conversation_turns WHERE conversation = ref)"
    )
    if (miscounted.length > 0) this.faults.push(`Half-written conversations: ${miscounted}`)
    const [integrity] = query(this.home, "PRAGMA integrity_check")
    if (integrity !== "ok") this.faults.push(`The database is damaged: ${integrity}`)
    return lost
  }
}
