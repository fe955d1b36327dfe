/** One client has one server process, and one call is one call, with the official clients and servers. */
import { mkdirSync, readFileSync, realpathSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterEach, beforeEach, describe, expect, it } from "vitest"
import {
  connectToSignalbox,
  pairings,
  referenceServer,
  run,
  type Sandbox,
  sandbox,
  textOf,
  until
} from "../support/index.js"
import { answering, ask, fixture } from "./support.js"

let box: Sandbox
beforeEach(() => {
  box = sandbox()
})
afterEach(() => box.close())

const ways = pairings.flatMap((pairing) => [
  { ...pairing, mode: "wrapped", args: ["--server", "s"], prefix: "" },
  { ...pairing, mode: "aggregated", args: [], prefix: "s__" }
])

describe.each(ways)(
  "a $era client with roots on $transport, and a $mode server",
  ({ era, transport, args, prefix }) => {
    it("has one process, through a question about roots, parallel calls and a cancellation", async () => {
      box.configure({ mcpServers: { s: fixture } })
      const roots = [{ uri: "file:///project" }]
      const client = await connectToSignalbox(box, { era, transport, args, roots, elicit: answering("me") })
      const call = (tool: string, input = {}, options = {}) => ask(client, prefix + tool, input, options)
      const { pid } = await call("about")
      expect(await Promise.all([call("roots"), call("roots")])).toEqual([{ roots }, { roots }])

      const giveUp = new AbortController()
      const cancelled = call("wait", {}, { signal: giveUp.signal }).catch(() => "cancelled")
      const waits = [call("wait"), call("wait")]
      await until(async () => (await call("about")).waiting === 3, "three calls in one process")
      giveUp.abort()
      await cancelled
      await until(async () => (await call("about")).cancelled === 1, "the cancellation")
      await call("release")
      expect(await Promise.all(waits)).toEqual([{ pid }, { pid }])
      expect(await call("ask_twice", { tag: "q" })).toEqual({ run: 1, words: ["me: q 1", "me: q 2"] })
      expect(await call("about")).toMatchObject({ pid, runs: 1 })
    })

    it("counts each write to server-filesystem once, in a limit and in the history", async () => {
      const folder = join(realpathSync(box.cwd), "project")
      mkdirSync(folder, { recursive: true })
      const limit = { name: "three", action: "limit", max: 3, per: "1h" }
      box.configure({ mcpServers: { s: referenceServer("filesystem") }, rules: [limit] })
      const client = await connectToSignalbox(box, {
        era,
        transport,
        args,
        roots: [{ uri: pathToFileURL(folder).href }]
      })
      // With a session, the server has its roots a moment after the handshake.
      await until(() => era === "2026-07-28" || client.stderr().includes("Updated allowed directories"))
      await client.listTools()

      const path = join(folder, "note.txt")
      const results = []
      for (const content of ["1", "2", "3", "4"])
        results.push(await client.callTool(`${prefix}write_file`, { path, content }))
      expect(results.map(textOf)).toEqual([
        ...Array(3).fill(expect.stringContaining("Successfully")),
        expect.stringContaining("rate limit")
      ])
      expect(readFileSync(path, "utf8")).toBe("3")

      const outcomes = async (): Promise<Array<string>> => {
        const { stdout } = await run(box, ["history", "--json", "--where", "method == 'tools/call'"])
        return JSON.parse(stdout).map(({ outcome }: { outcome: string }) => outcome)
      }
      await until(async () => (await outcomes()).includes("blocked"), "the history")
      expect((await outcomes()).toSorted()).toEqual(["blocked", "ok", "ok", "ok"])
    })
  }
)
