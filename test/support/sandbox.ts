/** A temporary home and project folder, with an environment that holds nothing of the developer's. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"

export const root = fileURLToPath(new URL("../..", import.meta.url))

export const loopbackPreload = join(root, "test/support/loopback.cjs")

export type Env = Readonly<Record<string, string>>

/** A program to start, in the shape of an `mcpServers` entry. */
export interface Program {
  readonly command: string
  readonly args: Array<string>
}

/** A Node script, confined to loopback even when whoever starts it passes on no environment. */
export const node = (script: string, ...args: ReadonlyArray<string>): Program => ({
  command: process.execPath,
  args: ["--require", loopbackPreload, script, ...args]
})

/** The built command. */
export const signalbox = (...args: ReadonlyArray<string>): Program => node(join(root, "dist/bin/signalbox.js"), ...args)

/** The built `examples/NAME.ts`. */
export const example = (name: string, ...args: ReadonlyArray<string>): Program =>
  node(join(root, "examples/dist", `${name}.js`), ...args)

export const referenceServer = (name: "everything" | "filesystem", ...args: ReadonlyArray<string>): Program =>
  node(join(root, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args)

export interface Sandbox {
  /** The working directory of what is started in the sandbox. */
  readonly cwd: string
  /** `SIGNALBOX_HOME`. */
  readonly home: string
  readonly env: Env
  /** Writes a file under `cwd` and returns its path. */
  write(path: string, content: string | Uint8Array): string
  /** Writes `config.json` in `home`, from text or a value, and returns its path. */
  configure(config: string | object): string
  /** Has `close` run this first. Processes and clients started in the sandbox register themselves. */
  defer(cleanup: () => unknown): void
  /** Stops what was started and removes the folders. */
  close(): Promise<void>
}

const put = (path: string, content: string | Uint8Array): string => {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

export const sandbox = (options: { readonly config?: string | object; readonly env?: Env } = {}): Sandbox => {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "signalbox-")))
  const folder = (name: string) => {
    mkdirSync(join(base, name))
    return join(base, name)
  }
  const [cwd, home] = [folder("project"), folder("state")]
  const cleanups: Array<() => unknown> = []
  const box: Sandbox = {
    cwd,
    home,
    env: {
      PATH: process.env.PATH ?? "",
      HOME: folder("user"),
      SIGNALBOX_HOME: home,
      METADATA_SERVER_DETECTION: "none",
      ...options.env
    },
    write: (path, content) => put(join(cwd, path), content),
    configure: (config) => put(join(home, "config.json"), typeof config === "string" ? config : JSON.stringify(config)),
    defer: (cleanup) => void cleanups.push(cleanup),
    close: async () => {
      for (const cleanup of cleanups.splice(0).reverse()) await cleanup()
      rmSync(base, { recursive: true, force: true, maxRetries: 3 })
    }
  }
  if (options.config !== undefined) box.configure(options.config)
  return box
}
