/** Puts Signalbox in front of a project's servers, watches them in the console, and takes it away again. */
import { readFileSync } from "node:fs"
import type { Upstream } from "@signalbox/console/api/Shapes"
import { afterAll, expect, it } from "vitest"
import { connect, loopbackPreload, referenceServer, run, sandbox, textOf, until } from "../support/index.js"
import { rows, section, sees, show, startBrowser } from "./browser.js"
import { apiAt, startConsole } from "./support.js"

const box = sandbox({ env: { NODE_OPTIONS: `--require "${loopbackPreload}"` } })
afterAll(box.close)

const mcpServers = { every: referenceServer("everything", "stdio"), files: referenceServer("filesystem", box.cwd) }
const original = JSON.stringify({ mcpServers }, null, "\t")
const file = box.write(".mcp.json", original)
const [wrapping, { link }, open] = await Promise.all([
  run(box, ["init", "--wrap", "--yes"]),
  startConsole(box),
  startBrowser(box)
])
const { page, faults } = await open(link)

const wrapped = JSON.parse(readFileSync(file, "utf8")).mcpServers
const [every, files] = await Promise.all([
  connect(box, wrapped.every, { elicit: () => ({ action: "accept", content: { name: "Ada" } }) }),
  connect(box, wrapped.files)
])

it("shows a call to a wrapped server live, under its own name", async () => {
  expect(wrapping.code).toBe(0)
  await sees(page, "Live")
  await every.callTool("echo", { message: "wrapped" })
  await rows(page, /every.*echo.*ok/).click()
  await sees(section(page, "Response"), "Echo: wrapped")
})

it("shows the question that a tool asked, and its answer", async () => {
  await until(async () => (await every.listTools()).some(({ name }) => name === "trigger-elicitation-request"))
  await every.callTool("trigger-elicitation-request")
  await rows(page, "trigger-elicitation-request").click()
  await section(page, "Parts").getByRole("link", { name: "elicitation/create" }).click()
  await page.getByRole("heading", { name: "elicitation/create" }).waitFor()
  await sees(section(page, "Response"), "Ada")
})

it("shows the stderr of a server that was killed, while the other works", async () => {
  await files.listTools()
  const running = async () => (await apiAt(link).get<Array<Upstream>>("upstreams")).find(({ name }) => name === "files")
  process.kill(await until(async () => (await running())?.pids[0], "the server's process"), "SIGKILL")
  await show(page, "Upstreams")
  await rows(page, "files").click()
  await sees(page.locator(".facts"), "SIGKILL")
  await sees(section(page, "Standard error"), "Filesystem Server running on stdio")
  await rows(page, /every.*ready/).waitFor()
  expect(textOf(await every.callTool("echo", { message: "still here" }))).toContain("still here")
})

it("is undone to the byte, and the servers leave the console with their agent", async () => {
  expect((await run(box, ["init", "--undo", "--yes"])).code).toBe(0)
  expect(readFileSync(file, "utf8")).toBe(original)
  await Promise.all([every.close(), files.close()])
  await sees(page, "No running Signalbox has a server behind it")
  expect(faults).toEqual([])
})
