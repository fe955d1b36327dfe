/** The newcomer's path in an ordinary Firefox. Puppeteer drives it, because Playwright needs a build of its own. */
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import puppeteer from "puppeteer-core"
import { afterAll, expect, it } from "vitest"
import { root, sandbox, serve, until } from "../support/index.js"
import { linkOf } from "./support.js"

const box = sandbox()
afterAll(box.close)
const server = await serve(box, ["--console", "--config", join(root, "examples/config.jsonc")])
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX || "/usr/bin/firefox-esr",
  env: box.env,
  timeout: 120_000,
  defaultViewport: { width: 1280, height: 800 },
  extraPrefsFirefox: {
    // It can reach no address by name.
    "network.dns.disabled": true,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "browser.download.folderList": 2,
    "browser.download.dir": box.cwd
  }
})
box.defer(() => browser.close())
const page = await browser.newPage()
const faults: Array<unknown> = []
page.on("pageerror", (error) => faults.push(error))

const sees = (text: string) =>
  until(async () => (await page.evaluate(() => document.body.textContent)).includes(text), text)
const click = async (text: string) => {
  const selector = `xpath///main//*[self::a or self::button][starts-with(., "${text}")]`
  await (await until(() => page.$(selector), text)).click()
}

it("calls a tool, approves its pause, finds it in the traffic and exports it", async () => {
  await page.goto(await linkOf(server))
  await click("Try a tool")
  await sees("Edit as JSON")
  await page.type("textarea[aria-label=message]", "Hello, Firefox")
  await click("Call")
  await click("Review it")
  await sees("Approve")

  await page.keyboard.type("rplease try again later")
  expect(await page.$eval("textarea", (area) => area.value)).toBe("please try again later")
  await click("Cancel")
  await click("Approve")
  await click("Find this call in the traffic")
  await sees("Echo: Hello, Firefox")
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/firefox.png` })

  await click("Export 1 call")
  const tape = join(box.cwd, "signalbox.tape.jsonl")
  await until(() => existsSync(tape) && readFileSync(tape, "utf8").includes("Echo: Hello, Firefox"), "the tape")
  expect(faults).toEqual([])
})
