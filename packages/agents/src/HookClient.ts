/**
 * The part of `signalbox hook` that an agent starts for each tool call. Loading the rules would take over ten times as
 * long as Node's own start, so it hands the call to a background process, which it starts if there is none. It must
 * import nothing heavy, Effect above all.
 */
import { closeSync, mkdirSync, openSync, statSync } from "node:fs"
import { connect } from "node:net"
import { homedir } from "node:os"
import { join, resolve } from "node:path"
import { parseArgs } from "node:util"

export const agentIds = ["claude-code", "codex", "gemini", "opencode"] as const
export type AgentId = (typeof agentIds)[number]

/** Gemini CLI's default, which is the shortest. */
export const DEFAULT_TIMEOUT_SECONDS = 60
export const MAX_TIMEOUT_SECONDS = 86_400
export const MAX_INPUT_BYTES = 32 * 1024 * 1024
const LOG_FILE = "hooks.log"

const MAX_LOG_BYTES = 1024 * 1024
const MAX_STARTS = 3
const POLL_MILLIS = 15

export interface Arguments {
  readonly agent: AgentId
  readonly home: string | undefined
  readonly config: string | undefined
  /** The agent's time-out for the hook, in seconds. */
  readonly timeout: number
}

/** One line of JSON on the socket. */
export interface HookRequest {
  readonly agent: AgentId
  /** What the agent wrote to the hook. */
  readonly input: string
  readonly cwd: string
  /** The variables that say where the agent's files are. */
  readonly env: Readonly<Record<string, string | undefined>>
  /** How long the answer may take. */
  readonly millis: number
}

/** What to print for the agent, or why there is no verdict. */
export type HookReply = { readonly output: string } | { readonly failure: string }

/** Reads a well-formed command line. Anything else, such as `--help` or a typo, is left to the full parser. */
export const parse = (args: ReadonlyArray<string>): Arguments | undefined => {
  const text = { type: "string" } as const
  const options = { home: text, config: text, timeout: text }
  try {
    const { values, positionals } = parseArgs({ args: [...args], options, allowPositionals: true })
    const agent = agentIds.find((id) => id === positionals.join(" "))
    const timeout = Number(values.timeout ?? DEFAULT_TIMEOUT_SECONDS)
    const isValid = agent !== undefined && timeout >= 1 && timeout <= MAX_TIMEOUT_SECONDS
    return isValid ? { agent, timeout, home: values.home, config: values.config } : undefined
  } catch {
    return undefined
  }
}

/** The installation that runs the hook. */
export interface Program {
  readonly script: string
  /** Changes with each build, so that an upgrade gets a background process of its own. */
  readonly build: string
  readonly defaultHome: string
}

const absolute = (path: string): string => resolve(path.replace(/^~(?=$|[\\/])/, () => homedir()))

/** An agent goes on working after it has removed the folder that it was in. */
const workingDirectory = (): string => {
  try {
    return process.cwd()
  } catch {
    return homedir()
  }
}

/** Loading node:crypto would add a tenth to the hook's time. */
const checksum = (text: string): string =>
  [...text].reduce((sum, character) => (Math.imul(sum, 31) + character.charCodeAt(0)) >>> 0, 7).toString(36)

/** Relative to the home folder, since a socket's whole path may have only about 100 bytes. */
const socketName = (identity: string): string =>
  process.platform === "win32" ? `\\\\.\\pipe\\signalbox-${checksum(identity)}` : `hooks-${checksum(identity)}.sock`

type Outcome = HookReply | "nobody listens" | "hung up"

const exchange = (socket: string, request: () => HookRequest): Promise<Outcome> =>
  new Promise((done) => {
    let received: string | undefined
    const connection = connect(socket, () => {
      received = ""
      connection.write(`${JSON.stringify(request())}\n`)
    })
    connection.setEncoding("utf8").on("data", (text: string) => {
      received += text
    })
    // Every error is followed by "close".
    connection.on("error", () => {})
    connection.on("close", () => {
      if (received === undefined) done("nobody listens")
      else done(received.endsWith("\n") ? JSON.parse(received) : "hung up")
    })
  })

const startServer = async (args: ReadonlyArray<string>, onExit: () => void): Promise<void> => {
  const { spawn } = await import("node:child_process")
  const isLong = (statSync(LOG_FILE, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES
  const log = openSync(LOG_FILE, isLong ? "w" : "a", 0o600)
  const options = { detached: true, windowsHide: true }
  const server = spawn(process.execPath, [...process.execArgv, ...args], { ...options, stdio: ["ignore", log, log] })
  server.on("exit", onExit).on("error", onExit).unref()
  closeSync(log)
}

const FILE_VARIABLES =
  /^(CLAUDE_(CONFIG|PROJECT)_DIR|CODEX_HOME|GEMINI_CLI_HOME|OPENCODE_CONFIG(_DIR)?|XDG_CONFIG_HOME)$/

/** Gets the verdict on `input`. The working directory becomes the home folder. */
export const ask = async (args: Arguments, input: string, program: Program): Promise<HookReply> => {
  const { agent, timeout } = args
  const cwd = workingDirectory()
  const home = absolute(args.home || process.env.SIGNALBOX_HOME || program.defaultHome)
  const source = ["--home", home, ...(args.config === undefined ? [] : ["--config", absolute(args.config)])]
  const socket = socketName([program.build, ...source].join("\n"))
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => FILE_VARIABLES.test(name)))
  const request = () => ({ agent, input, cwd, env, millis: Math.max(0, (timeout * 0.85 - process.uptime()) * 1000) })
  mkdirSync(home, { recursive: true, mode: 0o700 })
  process.chdir(home)

  let starts = 0
  let isStarting = false
  while (true) {
    const outcome = await exchange(socket, request)
    if (typeof outcome === "object") return outcome
    // A server hangs up when it stops, as it does once the config has changed.
    if (outcome === "hung up") isStarting = false
    else if (!isStarting) {
      if (++starts > MAX_STARTS)
        return { failure: `Its background process does not start. See ${join(home, LOG_FILE)}.` }
      isStarting = true
      await startServer([program.script, "hook", agent, ...source, "--serve", socket], () => {
        isStarting = false
      })
    }
    await new Promise((done) => setTimeout(done, POLL_MILLIS))
  }
}
