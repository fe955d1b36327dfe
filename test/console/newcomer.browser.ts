/** From a checkout, with no agent, no key and no config. */
import { readFileSync } from "node:fs"
import { afterAll, expect, it } from "vitest"
import { connect, listen, loopbackPreload, root, sandbox, signalbox, textOf, until } from "../support/index.js"
import { rows, section, sees, show, startBrowser } from "./browser.js"
import { linkOf } from "./support.js"

const box = sandbox({ env: { npm_config_update_notifier: "false", NODE_OPTIONS: `--require "${loopbackPreload}"` } })
afterAll(box.close)
const npmStart = (port: string) =>
  listen(box, { command: "npm", args: ["--prefix", root, "start", "--", "--port", port] })
const server = await npmStart("0")
const { page, faults } = await (await startBrowser(box))(await linkOf(server))

it("calls the reference server, sees the call paused, approves it and finds it in the traffic", async () => {
  await sees(page, "No traffic yet")
  expect(page.url()).not.toContain("token")
  await page.getByRole("main").getByRole("link", { name: "Try a tool" }).click()
  await page.getByRole("textbox", { name: "message" }).fill("Hello, Signalbox")
  await page.getByRole("button", { name: "Call" }).click()

  await sees(page, "Paused by the rule ask-first")
  expect(await page.title()).toBe("(1) Signalbox")
  await page.getByRole("link", { name: "Review it" }).click()
  await page.getByRole("button", { name: "Approve" }).click()

  await page.getByRole("link", { name: "Find this call in the traffic" }).click()
  await sees(section(page, "Response"), "Echo: Hello, Signalbox")
  await rows(page, /signalbox console.*demo.*demo__echo.*ok.*ask-first/).waitFor()
  await until(async () => (await page.title()) === "Signalbox", "the count to leave the title")
  await show(page, "Try a tool")
  await sees(section(page, "Result"), "Echo: Hello, Signalbox")
})

it("exports that call as a tape that replays", async () => {
  await show(page, "Traffic")
  await rows(page, "demo__echo").click()
  await sees(page, "Export 1 call")
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("e")])
  const tape = box.write(download.suggestedFilename(), readFileSync(await download.path()))
  const replayed = await (await connect(box, signalbox("replay", tape))).callTool("demo__echo", {
    message: "Hello, Signalbox"
  })
  expect(textOf(replayed)).toContain("Echo: Hello, Signalbox")
})

it("shows the example's other rules, progress and an image", async () => {
  await show(page, "Try a tool")
  await rows(page, "get-sum").click()
  await page.getByRole("textbox", { name: "a", exact: true }).fill("-1")
  await page.getByRole("textbox", { name: "b", exact: true }).fill("two")
  await page.keyboard.press("Control+Enter")
  await sees(page, "b must be a number.")
  await page.getByRole("textbox", { name: "b", exact: true }).fill("2")
  await page.keyboard.press("Control+Enter")
  await sees(section(page, "Result"), "adds no negative numbers")

  await rows(page, "long-running").click()
  await page.getByRole("button", { name: "Call" }).click()
  await sees(page, /Running… \d of 5/)
  await sees(section(page, "Result"), "Duration: 3 seconds")

  await rows(page, "tiny-image").click()
  await page.getByRole("button", { name: "Call" }).click()
  await until(() =>
    section(page, "Result")
      .getByRole("img")
      .evaluate((image: HTMLImageElement) => image.naturalWidth)
  )
})

it("says what to do when the server stops, and takes the new link", async () => {
  await server.stop()
  await sees(page, "start it again and open the new link")
  const again = await npmStart(new URL(server.url).port)
  await sees(page, "Each start of Signalbox prints a new link")
  await page.goto(await linkOf(again))
  await rows(page, "demo__echo").waitFor()
  await sees(page, "Live")
  expect(faults).toEqual([])
})
