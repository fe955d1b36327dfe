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
import { streamConnection } from "../streamConnection.js"
import { guard, hasGroups, terminate } from "./processGroup.js"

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

const basics = hasGroups
  ? "HOME LANG LANGUAGE LC_ALL LC_CTYPE LOGNAME PATH SHELL TERM TMPDIR TZ USER"
  : "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES " +
    "PROGRAMFILES(X86) SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR"

/** How to reach the network and the desktop from this machine. Without them a server cannot fetch, or open a browser. */
const inherited: ReadonlyArray<string> = [
  basics,
  "HTTP_PROXY HTTPS_PROXY ALL_PROXY FTP_PROXY NO_PROXY http_proxy https_proxy all_proxy ftp_proxy no_proxy",
  "NODE_USE_ENV_PROXY NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA SSL_CERT_FILE SSL_CERT_DIR NIX_SSL_CERT_FILE",
  "REQUESTS_CA_BUNDLE CURL_CA_BUNDLE AWS_CA_BUNDLE GIT_SSL_CAINFO GIT_SSL_CAPATH GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
  "PIP_CERT CARGO_HTTP_CAINFO DENO_CERT DENO_TLS_CA_STORE UV_NATIVE_TLS UV_SYSTEM_CERTS NPM_CONFIG_CAFILE npm_config_cafile",
  "DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS BROWSER XDG_RUNTIME_DIR XDG_SESSION_TYPE",
  "XDG_CURRENT_DESKTOP XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CONFIG_DIRS XDG_DATA_DIRS"
].flatMap((names) => names.split(" "))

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

export const start = async ({
  command,
  args = [],
  env,
  cwd
}: StdioOptions): Promise<ChildProcessWithoutNullStreams> => {
  // On Windows, commands such as npx are batch files, which Node's own spawn does not find.
  const { spawn } = hasGroups ? await import("node:child_process") : (await import("cross-spawn")).default
  // Most programs prefer https_proxy to HTTPS_PROXY, so ours in one case must not outvote the child's own in the other.
  const own = new Set(Object.keys(env ?? {}).map((name) => name.toUpperCase()))
  const kept = inherited.filter((name) => !(/_proxy$/i.test(name) && own.has(name.toUpperCase())))
  const base = Object.fromEntries(kept.map((name) => [name, process.env[name]]))
  const child = spawn(command, [...args], { cwd, env: { ...base, ...env }, detached: hasGroups, windowsHide: true })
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

const supervise = (child: ChildProcessWithoutNullStreams, options: StdioOptions) => {
  const leader = child.pid as number
  const callOff = guard(leader)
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
      Effect.tryPromise({
        try: async () => supervise(await start(options), options),
        catch: (error) => cannotStart(options, error as NodeJS.ErrnoException)
      }),
      ({ release }) => Effect.promise(release)
    ).pipe(Effect.map(({ connection }) => connection))
  )
