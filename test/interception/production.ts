/** Signalbox before `upstream.mjs`, with a person at a second terminal. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { node, root, run, sandbox, until } from "../support/index.js"

export interface Listed extends Record<string, unknown> {
  readonly id: string
  readonly tool: string
  readonly args: Record<string, unknown>
}

export const production = (settings: object) => {
  const box = sandbox()
  const journal = box.write("ran.jsonl", "")
  const mcpServers = { db: node(join(root, "test/interception/upstream.mjs"), journal) }
  const configure = (changed: object) => box.configure({ mcpServers, ...changed })
  const pauses = (...args: ReadonlyArray<string>) => run(box, ["pauses", ...args])
  const listed = async (command: "list" | "log"): Promise<ReadonlyArray<Listed>> =>
    JSON.parse((await pauses(command, "--json")).stdout)
  const find = (command: "list" | "log", sql: string) =>
    until(async () => (await listed(command)).find(({ args }) => args.sql === sql), `'${sql}' in pauses ${command}`)
  configure(settings)
  return {
    ...{ box, configure, pauses, listed },
    held: (sql: string) => find("list", sql),
    ended: (sql: string) => find("log", sql),
    /** The calls that reached the upstream with this text in them. */
    ran: (text: string): ReadonlyArray<unknown> =>
      readFileSync(journal, "utf8")
        .split("\n")
        .flatMap((line) => (line.includes(text) ? JSON.parse(line) : []))
  }
}
