/** Chromium for the tests named *.browser.ts, kept off the network. */
import { existsSync } from "node:fs"
import { delimiter, join } from "node:path"
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core"
import type { Sandbox } from "../support/index.js"

const findChromium = (): string => {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"))
  const found = process.env.CHROMIUM || onPath.find(existsSync)
  if (found === undefined) throw new Error("Install Chromium, or set CHROMIUM to the path of a Chrome.")
  return found
}

const args = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
]

export interface Tab {
  readonly page: Page
  /** Uncaught errors, dialogs, breaches of the content security policy, and requests to anything but the console. */
  readonly faults: ReadonlyArray<string>
}

export type Open = (link: string, options?: BrowserContextOptions) => Promise<Tab>

export const startBrowser = async (box: Sandbox): Promise<Open> => {
  const browser = await chromium.launch({ executablePath: findChromium(), args, env: box.env })
  box.defer(() => browser.close())
  return async (link, options) => {
    const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, ...options })
    const faults: Array<string> = []
    const home = new URL("/console", link).href
    page.setDefaultTimeout(45_000)
    page.on("pageerror", (error) => faults.push(error.message))
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss())
    page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()))
    page.on(
      "request",
      (sent) => sent.url().startsWith(home) || /^(data|blob):/.test(sent.url()) || faults.push(sent.url())
    )
    await page.goto(link)
    return { page, faults }
  }
}

export const show = (page: Page, view: string): Promise<void> =>
  page.getByRole("navigation").getByRole("link", { name: view }).click()

export const rows = (page: Page, hasText: string | RegExp = ""): Locator =>
  page.getByRole("listbox").getByRole("option").filter({ hasText })

export const section = (page: Page, name: string): Locator => page.getByRole("region", { name, exact: true })

/** Waits until the text is there. */
export const sees = (within: Page | Locator, text: string | RegExp): Promise<void> =>
  within.getByText(text).first().waitFor()

export const filterBy = async (page: Page, condition: string): Promise<void> => {
  await page.getByRole("searchbox", { name: "Filter" }).fill(condition)
  await page.keyboard.press("Enter")
}
