import type { ChildProcessWithoutNullStreams } from "node:child_process"
import { existsSync } from "node:fs"
import { basename } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { stripVTControlCharacters } from "node:util"
import { ClientError } from "@signalbox/core/ClientError"
import { type ClientTransport, fromConnection } from "@signalbox/core/ClientTransport"
import { type Connection, ConnectionClosed } from "@signalbox/core/Connection"
import * as Limits from "@signalbox/core/Limits"
import { type Frame, LineSplitter } from "@signalbox/protocol/Framing"
import * as Effect from "effect/Effect"
import { StartedEarly } from "../../StartedEarly.js"
import { streamConnection } from "../streamConnection.js"
import { type Guarded, guard, hasGroups, terminate } from "./processGroup.js"
import { spawnOptions } from "./spawnOptions.js"

export interface StdioOptions {
  readonly command: string
  readonly args?: ReadonlyArray<string> | undefined
  /** Added to PATH, HOME and the like, and to the proxy, certificate and display variables. No others are inherited. */
  readonly env?: Readonly<Record<string, string>> | undefined
  readonly cwd?: string | undefined
  /** Gets each line that the child writes to stderr. */
  readonly onStderr?: ((line: string) => void) | undefined
  /** @internal Takes secrets out of each such line, before `onStderr` or an error gets it. */
  readonly conceal?: ((line: string) => string) | undefined
  readonly onSpawn?: ((pid: number) => void) | undefined
  readonly onExit?: ((code: number | null, signal: string | null) => void) | undefined
  readonly maxMessageBytes?: number | undefined
}

const keptLines = 10
const keptLineLength = 500
const maxStderrLineBytes = 64 * 1024

const within = (millis: number, event: Promise<unknown>): Promise<unknown> =>
  Promise.race([event, sleep(millis, undefined, { ref: false })])

export const cannotStart = ({ command, cwd }: StdioOptions, { code, message }: NodeJS.ErrnoException): ClientError => {
  const explanations: Record<string, string> = {
    ENOENT:
      cwd !== undefined && !existsSync(cwd)
        ? `its working directory ${cwd} does not exist`
        : "there is no such command. Install it, or give its full path, with its arguments apart.",
    EACCES: "it is not executable",
    // Node's own message quotes the value, which may be a secret.
    ERR_INVALID_ARG_VALUE: "its command, arguments or environment are empty or hold a NUL character"
  }
  const why = explanations[code ?? ""] ?? message
  return new ClientError({ reason: "Unreachable", message: `Cannot start '${command}': ${why}` })
}

export const start = async (options: StdioOptions): Promise<ChildProcessWithoutNullStreams> => {
  // On Windows, commands such as npx are batch files, which Node's own spawn does not find.
  const { spawn } = hasGroups ? await import("node:child_process") : (await import("cross-spawn")).default
  const child = spawn(options.command, [...(options.args ?? [])], spawnOptions(options))
  await new Promise((resolve, reject) => child.once("spawn", resolve).on("error", reject))
  return child as ChildProcessWithoutNullStreams
}

/** Reads stderr, and returns a view of its last lines. */
export const watchStderr = ({ stderr }: ChildProcessWithoutNullStreams, options: StdioOptions): (() => string) => {
  const { onStderr, conceal = String } = options
  const splitter = new LineSplitter(maxStderrLineBytes)
  const last: Array<string> = []
  const take = (frames: ReadonlyArray<Frame>) => {
    for (const frame of frames) {
      const line = typeof frame === "string" ? conceal(stripVTControlCharacters(frame)) : "(a very long line)"
      if (last.push(line.slice(0, keptLineLength)) > keptLines) last.shift()
      onStderr?.(line)
    }
  }
  stderr.on("data", (chunk: Uint8Array) => take(splitter.push(chunk))).on("error", () => {})
  return () => {
    take(splitter.end())
    return last.length === 0 ? "" : `. Its last lines on stderr:\n${last.join("\n")}`
  }
}

const startGuarded = async (options: StdioOptions): Promise<Guarded> => {
  const child = await start(options)
  return { child, callOff: guard(child.pid as number) }
}

const supervise = ({ child, callOff }: Guarded, options: StdioOptions) => {
  const leader = child.pid as number
  options.onSpawn?.(leader)
  child.once("exit", (code, signal) => options.onExit?.(code, signal))
  const lastLines = watchStderr(child, options)
  // Requests from many sockets come in one turn of the event loop, but each in a tick of its own.
  const streams = streamConnection(
    child.stdout,
    child.stdin,
    options.maxMessageBytes ?? Limits.defaults.maxMessageBytes,
    setImmediate
  )
  const exited = new Promise((resolve) => child.once("exit", resolve))
  const silent = new Promise((resolve) => child.once("close", resolve))
  let stopping: Promise<void> | undefined
  const stop = (): Promise<void> => {
    stopping ??= (async () => {
      streams.end()
      await within(1000, exited)
      await terminate(child, leader)
      callOff()
    })()
    return stopping
  }
  // A descendant may hold the pipes open after the child has gone.
  void exited.then(() => Promise.all([stop(), within(200, silent).then(streams.destroy)]))

  const explain = async (): Promise<ConnectionClosed> => {
    await within(500, silent)
    const { exitCode, signalCode } = child
    void stop()
    const withoutCode = signalCode ? `was ended by ${signalCode}` : "closed its stdout"
    const how = exitCode === null ? withoutCode : `exited with code ${exitCode}`
    return new ConnectionClosed({ message: `The process ${how}${lastLines()}` })
  }
  const read = Effect.catchAll(streams.read, () => Effect.flip(Effect.promise(explain)))
  const release = async () => {
    await stop()
    streams.destroy()
    child.stderr.destroy()
  }
  return { connection: { ...streams, read } satisfies Connection, release }
}

/**
 * Starts a child process, which ends with the Client, as do its descendants.
 *
 * @example
 * import { Client } from "signalbox/core"
 * import { NodeClient } from "signalbox/node"
 *
 * const client = Client.connect(NodeClient.stdio({ command: "node", args: ["server.js"], env: { DEBUG: "1" } }))
 */
export const stdio = (options: StdioOptions): ClientTransport =>
  fromConnection(
    basename(options.command),
    Effect.acquireRelease(
      Effect.tryMapPromise(StartedEarly, {
        try: async (early) => supervise((await early?.take(options)) ?? (await startGuarded(options)), options),
        catch: (error) => cannotStart(options, error as NodeJS.ErrnoException)
      }),
      ({ release }) => Effect.promise(release)
    ).pipe(Effect.map(({ connection }) => connection))
  )
