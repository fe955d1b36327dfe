/**
 * `signalbox hook AGENT`, which is bundled alone so that it starts quickly. Most agents run the tool when its hook
 * crashes or times out, so every failure ends, in time, with exit code 2, which they all take for a refusal.
 */
import { writeSync } from "node:fs"
import * as HookClient from "@signalbox/agents/HookClient"

const refuse = (why: string, input = ""): never => {
  const hasRun = /"hook_event_name": ?"(Post|After)Tool/.test(input)
  const what = hasRun
    ? "The call ran, but Signalbox could not judge its result."
    : "Signalbox could not judge this call, so it refused it."
  writeSync(2, `${what} ${why}\n`)
  return process.exit(2)
}

const readInput = async (): Promise<string> => {
  if (process.stdin.isTTY) refuse("It reads the call from an agent, as JSON on stdin.")
  const chunks: Array<Buffer> = []
  let size = 0
  for await (const chunk of process.stdin) {
    size += chunk.length
    if (size > HookClient.MAX_INPUT_BYTES) refuse("The hook's input is larger than the limit of 32 MiB.")
    chunks.push(chunk)
  }
  return Buffer.concat(chunks).toString()
}

const run = async (args: HookClient.Arguments, program: HookClient.Program): Promise<void> => {
  const input = await readInput()
  const reply = await HookClient.ask(args, input, program)
  if ("failure" in reply) return refuse(reply.failure, input)
  if (reply.output === "") process.exit(0)
  process.stdout.write(reply.output, () => process.exit(0))
}

/** Returns false, having done nothing, for a command line that the full parser should read. */
export const start = (words: ReadonlyArray<string>, program: HookClient.Program): boolean => {
  const args = HookClient.parse(words)
  if (args === undefined) return false
  process.on("uncaughtException", (error) => refuse(`${error.message}.`))
  setTimeout(
    () => refuse(`There was no verdict within ${args.timeout} s.`),
    (args.timeout * 0.92 - process.uptime()) * 1000
  )
  void run(args, program)
  return true
}
