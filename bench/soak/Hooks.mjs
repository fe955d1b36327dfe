// An agent's hooks, on the same store as the servers: a call is judged before it runs, and its result after.
import { once } from "node:events"
import { existsSync } from "node:fs"
import { connect } from "node:net"
import { join } from "node:path"
import { text as readText } from "node:stream/consumers"
import { programs } from "../support/processes.mjs"
import { until } from "./Rig.mjs"

const agent = "claude-code"
const timeoutSeconds = 170

export class Hooks {
  /** The command starts a background process of its own. This second one can be measured, and asked more often. */
  static async start(rig) {
    const server = rig.start(["hook", agent, "--serve", "soak.sock"], { cwd: rig.home })
    const socket = join(rig.home, "soak.sock")
    if (!(await until(() => existsSync(socket)))) throw new Error(`Hooks are not served:\n${server.stderr()}`)
    return Object.assign(new Hooks(), { rig, server, socket })
  }

  /** One use of the agent's shell. A fifth are blocked, and a tenth never report their result. */
  async use(random, how) {
    const id = `use${random.below(1e9)}`
    const [isBlocked, isReported] = [random.chance(0.2), random.chance(0.9)]
    const command = `cd ${id} && ${isBlocked ? "sudo dropdb app" : "npm test 2>&1 | tail"}`
    const event = {
      session_id: "soak",
      cwd: this.rig.project,
      tool_name: "Bash",
      tool_use_id: id,
      tool_input: { command }
    }
    await this.#check(how, event, (output) => (isBlocked ? /"deny".*no-dropdb/.test(output) : output === ""))
    if (isBlocked || !isReported) return
    const after = { ...event, hook_event_name: "PostToolUse", tool_response: { stdout: `${id} key_1` } }
    await this.#check(how, after, (output) => output.includes(`"stdout":"${id} [redacted]"`))
  }

  async #check(how, event, isRight) {
    const { tally } = this.rig
    const call = tally.begin({ label: `hook, by ${how}`, isRight })
    const input = JSON.stringify(event)
    const text = await (how === "command" ? this.#byCommand(input) : this.#bySocket(input)).catch(String)
    tally.note(`hooks by ${how}`)
    tally.hear(new Map([[call.id, call]]), { id: call.id, result: { content: [{ text }] } })
  }

  async #byCommand(input) {
    const { lab, home } = this.rig
    const args = [programs.command, "hook", agent, "--timeout", String(timeoutSeconds)]
    const { child, stderr } = lab.start(args, { home, probe: false })
    child.stdin.end(input)
    const [output, [code]] = await Promise.all([readText(child.stdout), once(child, "close")])
    return code === 0 ? output : `It exited with ${code}: ${stderr()}`
  }

  async #bySocket(input) {
    const connection = connect(this.socket)
    connection.write(
      `${JSON.stringify({ agent, input, cwd: this.rig.project, env: {}, millis: timeoutSeconds * 1000 })}\n`
    )
    const { output, failure } = JSON.parse(await readText(connection))
    return output ?? failure
  }
}
