/** Starts programs in a sandbox and waits on what they do. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process"
import { setTimeout as sleep } from "node:timers/promises"
import { type Env, type Program, type Sandbox, signalbox } from "./sandbox.js"

const PATIENCE_MILLIS = 60_000
const STOP_MILLIS = 20_000

/** Polls until `probe` gives something truthy, and returns it. */
export const until = async <A>(
  probe: () => A | Promise<A>,
  what = "a condition"
): Promise<NonNullable<Exclude<A, false>>> => {
  for (const deadline = Date.now() + PATIENCE_MILLIS; Date.now() < deadline; await sleep(25)) {
    const value = await probe()
    if (value) return value as NonNullable<Exclude<A, false>>
  }
  throw new Error(`Gave up waiting for ${what}`)
}

export interface Ended {
  /** `null` when a signal killed the process. */
  readonly code: number | null
  readonly stdout: string
  readonly stderr: string
}

export interface Running {
  readonly child: ChildProcessWithoutNullStreams
  readonly ended: Promise<Ended>
  stdout(): string
  stderr(): string
  /** Waits for stderr to match, and fails with all of it if the process ends first. */
  logged(pattern: RegExp): Promise<RegExpExecArray>
  stop(signal?: NodeJS.Signals): Promise<Ended>
}

export const start = (box: Sandbox, program: Program, env: Env = {}): Running => {
  const child = spawn(program.command, program.args, { cwd: box.cwd, env: { ...box.env, ...env } })
  const output = { stdout: "", stderr: "" }
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text
    })
  }
  // A process may end without reading its input.
  child.stdin.on("error", () => {})
  let over = false
  const ended = new Promise<Ended>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => {
      over = true
      resolve({ code, ...output })
    })
  })
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal)
    const insist = setTimeout(() => child.kill("SIGKILL"), STOP_MILLIS)
    return ended.finally(() => clearTimeout(insist))
  }
  const logged = (pattern: RegExp) =>
    until(() => {
      const match = pattern.exec(output.stderr)
      if (match === null && over) throw new Error(`The process ended without logging ${pattern}:\n${output.stderr}`)
      return match
    }, `${pattern} on stderr`)
  box.defer(stop)
  return { child, ended, stdout: () => output.stdout, stderr: () => output.stderr, logged, stop }
}

/** Runs the built command to its end. */
export const run = (
  box: Sandbox,
  args: ReadonlyArray<string>,
  options: { readonly env?: Env; readonly input?: string | undefined } = {}
): Promise<Ended> => {
  const running = start(box, signalbox(...args), options.env)
  running.child.stdin.end(options.input)
  return running.ended
}

export interface Listening extends Running {
  readonly url: string
}

/** Starts a program that prints its `/mcp` URL on stderr, as the command and the examples do when given port 0. */
export const listen = async (box: Sandbox, program: Program, env: Env = {}): Promise<Listening> => {
  const running = start(box, program, env)
  const [url] = await running.logged(/http:\/\/127\.0\.0\.1:\d+\/mcp/)
  return { ...running, url }
}

/** `signalbox serve --port 0 ARGS`. */
export const serve = (box: Sandbox, args: ReadonlyArray<string> = [], env: Env = {}): Promise<Listening> =>
  listen(box, signalbox("serve", "--port", "0", ...args), env)
