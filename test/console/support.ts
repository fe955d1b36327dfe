import { join } from "node:path"
import { type Env, node, type Running, root, run, type Sandbox, signalbox, start, until } from "../support/index.js"

const linkPattern = /http:\/\/127\.0\.0\.1:\d+\/console\/(#token=[\w-]+)?/

export const linkOf = async (server: Running): Promise<string> => (await server.logged(linkPattern))[0]

/** `signalbox console ARGS`. */
export const startConsole = async (box: Sandbox, args: ReadonlyArray<string> = [], env: Env = {}) => {
  const running = start(box, signalbox("console", ...args), env)
  return { ...running, link: (await until(() => linkPattern.exec(running.stdout()), "the console's link"))[0] }
}

/** The console's API, with the token of the link unless another is given. */
export const apiAt = (link: string, token = link.split("#token=")[1]) => {
  const send = (path: string, body?: unknown) =>
    fetch(new URL(`api/${path}`, link), {
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      ...(body !== undefined && { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) })
    })
  const get = async <A>(path: string): Promise<A> => {
    const response = await send(path)
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`)
    return response.json()
  }
  return { send, get, status: async (path: string, body?: unknown) => (await send(path, body)).status }
}

/** A config with a database behind it, whose writes are paused. */
export const production = (box: Sandbox) => ({
  mcpServers: { db: node(join(root, "test/interception/upstream.mjs"), join(box.cwd, "ran.jsonl")) },
  rules: [{ name: "writes", when: "tool == 'db__write'", action: "pause" }]
})

export const createToken = async (box: Sandbox, name: string, ...roles: ReadonlyArray<string>): Promise<string> =>
  (await run(box, ["tokens", "create", name, ...roles.flatMap((role) => ["--role", role])])).stdout.trim()
