/** opencode has no hooks in its settings. This plugin runs `signalbox hook opencode` as the other agents would. */
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"

export const source = (
  command: ReadonlyArray<string>
): string => `// Written by 'signalbox init --hooks'. It has Signalbox's rules judge each tool call.
import { execFile } from "node:child_process"

const [program, ...args] = ${JSON.stringify(command)}

export const Signalbox = async ({ directory }) => {
  const running = new Set()
  const ask = (event, { tool, sessionID, callID }, fields) =>
    new Promise((resolve, reject) => {
      const hook = execFile(program, args, { cwd: directory, maxBuffer: Infinity }, (error, stdout, stderr) => {
        if (error) reject(new Error(stderr || \`Signalbox's hook failed: \${error.message}\`))
        else resolve(stdout)
      })
      const call = { session_id: sessionID, cwd: directory, tool_name: tool, tool_use_id: callID, ...fields }
      hook.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name: event, ...call }))
    }).then((stdout) => JSON.parse(stdout || "{}"))

  return {
    "tool.execute.before": async (call, { args }) => {
      const { decision, reason, input } = await ask("PreToolUse", call, { tool_input: args })
      if (decision === "deny") throw new Error(reason)
      running.add(call.callID)
      if (input === undefined) return
      for (const key of Object.keys(args)) delete args[key]
      Object.assign(args, input)
    },
    "tool.execute.after": async (call, result) => {
      running.delete(call.callID)
      const fields = { tool_input: call.args, tool_response: result?.output ?? result }
      const { output, notice } = await ask("PostToolUse", call, fields)
      if (Array.isArray(result?.content)) {
        if (output !== undefined) result.content = [{ type: "text", text: output }]
        if (notice !== undefined) result.content.push({ type: "text", text: notice })
      } else if (output !== undefined || notice !== undefined) {
        result.output = [output ?? result.output, notice].filter(Boolean).join("\\n")
      }
    },
    // A tool that throws gets no "after".
    event: async ({ event }) => {
      const part = event.properties?.part
      if (part?.state?.status !== "error" || !running.delete(part.callID)) return
      await ask("PostToolUse", part, { tool_input: part.state.input, error: part.state.error }).catch(() => {})
    }
  }
}
`

const decodeCommand = Schema.decodeUnknownOption(Schema.parseJson(Schema.Array(Schema.String)))

/** The command in a plugin that we wrote. */
export const commandIn = (text: string): ReadonlyArray<string> | undefined =>
  Option.getOrUndefined(decodeCommand(/^const \[program, \.\.\.args\] = (.*)/m.exec(text)?.[1]))
