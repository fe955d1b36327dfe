/** Conversations belong to a repository, wherever in it Signalbox is started. Approvals stay with the folder. */
import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, expect, it } from "vitest"
import { connectToSignalbox, mockProviders, run, sandbox, textOf } from "./support/index.js"

const providers = await mockProviders([{ match: { userMessage: "" }, response: { content: "Keep the cache." } }])
const box = sandbox({ env: providers.envOf.openai })
afterAll(async () => {
  await box.close()
  await providers.close()
})

const at = (folder: string) => ({ ...box, cwd: join(box.cwd, folder) })
const git = (...args: Array<string>) =>
  execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], at("shop"))
const chat = async (folder: string, session_id: string, instructions: string) => {
  const client = await connectToSignalbox(at(folder))
  return textOf(await client.callTool("chat", { session_id, instructions }))
}
const listed = async (folder: string) => JSON.parse((await run(at(folder), ["conversations", "--json"])).stdout)

it("finds conversations from a subfolder and a worktree, also one stored under a folder's name", async () => {
  box.write("shop/api/a.ts", "a")
  await chat("shop/api", "old", "Asked before")
  git("init", "-q")
  git("add", ".")
  git("commit", "-qm", "Start")
  git("worktree", "add", "-q", "../branch")

  expect(await chat("branch/api", "old", "And now?")).not.toContain("new conversation")
  expect(JSON.stringify(providers.requests.at(-1)?.body)).toContain("Asked before")
  await chat("branch", "new", "Why?")
  expect(await listed("shop")).toMatchObject([
    { id: "new", project: at("shop").cwd },
    { id: "old", project: at("shop/api").cwd, turns: 2 }
  ])

  box.write("copy/.git", readFileSync(join(box.cwd, "branch/.git")))
  expect(await listed("copy")).toEqual([])
}, 180_000)

it("ties a pause to the folder", async () => {
  box.configure({ rules: [{ name: "hold", when: "tool == 'list_models'", action: "pause" }] })
  const client = await connectToSignalbox(at("branch/api"))
  client.callTool("list_models", {}).catch(() => {})
  const pauses = async () => JSON.parse((await run(at("shop"), ["pauses", "list", "--json"])).stdout)
  await expect.poll(pauses, { timeout: 60_000 }).toMatchObject([{ project: at("branch/api").cwd }])
}, 180_000)
