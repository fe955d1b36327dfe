/** The page shows what was asked, answered and spent, to everybody and at every width. */
import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { dayBefore } from "@signalbox/models/Amounts"
import Database from "better-sqlite3"
import { afterAll, afterEach, describe, expect, it } from "vitest"
import { connect, mockProviders, run, sandbox, serve } from "../support/index.js"
import { violations } from "./axe.js"
import { filterBy, rows, section, sees, show, startBrowser } from "./browser.js"
import { createToken, linkOf, production } from "./support.js"

const long = "A cell that holds a long sentence, so that the other columns are pressed for room by it. ".repeat(3)
const markdown = [
  "## Counts",
  `| Module | Lines | Tests | Coverage | Remark |\n|---|--:|--:|--:|---|\n| authentication | 112 | 2026-01-02 | 98.5% | ${long}<br>Second line |`,
  "See src/__init__.py &copy; &#x2192; &amp;lt; and **this**, in ~5/~10 ms.",
  "0. zero\n1. one",
  "```\n⚠️ careful\n```"
].join("\n\n")
const json = '{"path":"src/__init__.py","glob":"*a*"}'
const findings = "## [high] src/lock.ts:1 The lock is never released\nSee src/lock.ts:1 and src/lock.ts:99."
const usage = (input: number) => ({ input_tokens: input, output_tokens: 1000 })

const providers = await mockProviders([
  { match: { userMessage: "Review" }, response: { content: findings } },
  { match: { userMessage: "Tabulate" }, response: { content: markdown } },
  { match: { userMessage: "As JSON" }, response: { content: json } },
  { match: { userMessage: "Go on" }, response: { content: "It begins, and", finishReason: "length" } },
  { match: { userMessage: "Cheap" }, response: { content: "Yes", usage: usage(10_000) } },
  { match: { userMessage: "Dear" }, response: { content: "No JSON", usage: usage(240_000) } }
])
const box = sandbox({ env: providers.envOf.anthropic })
afterAll(box.close)
afterAll(providers.close)
const priced = { like: "claude-opus-5-6", price: { input: 1, output: 10 } }
box.configure({
  ...production(box),
  auth: { tokens: true },
  roots: [box.cwd],
  models: { default: "priced", custom: { priced } }
})
for (let n = 0; n < 12; n++) box.write(`src/deep/part${n}.ts`, `export const part = ${n}\n`)
box.write("src/lock.ts", "export const lock = 1\n")
const git = (...args: ReadonlyArray<string>) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
    cwd: box.cwd,
    env: box.env
  })
git("init", "-q")
git("add", ".")
git("commit", "-qm", "Begin")
box.write("src/lock.ts", "export const lock = 2\n")

const token = await createToken(box, "the-nightly-release-pipeline-of-the-platform-team", "admin")
const [server, open] = await Promise.all([serve(box), startBrowser(box)])
const agent = await connect(box, server.url, { headers: { authorization: `Bearer ${token}` } })
const link = await linkOf(server)
const { page, faults } = await open(link, {
  viewport: { width: 1280, height: 800 },
  permissions: ["clipboard-read", "clipboard-write"]
})
afterEach(() => expect(faults).toEqual([]))

const turn = page.locator(".turn")
const ask = async (instructions: string, more: object = {}) => {
  expect(await agent.callTool("chat", { instructions, ...more })).not.toMatchObject({ isError: true })
  await show(page, "Conversations")
  await rows(page, instructions).click()
  await sees(page.locator(".question"), instructions)
}

it("recovers from any text that is pasted to sign in", async () => {
  const paste = async (text: string) => {
    await page.getByLabel("Token or link").fill(text)
    await page.keyboard.press("Enter")
  }
  await page.getByLabel("Token or link").waitFor()
  expect(await violations(page)).toEqual([])
  for (const text of ["x".repeat(20_000), "pässword 😀", "  ", link]) {
    await paste(text)
    await sees(page.getByRole("alert"), "That holds no token")
  }
  await page.goto(`${link}#token=${"x".repeat(20_000)}`)
  await page.getByRole("alert").waitFor({ state: "detached" })
  await paste(`Authorization: Bearer ${token}`)
  await sees(page, "Live")
})

describe("a conversation", () => {
  it("has its question as it was asked, and its Markdown as it was meant", async () => {
    await ask("Tabulate *all* of src/__init__.py", { context: ["src"] })
    const answer = turn.locator("> .prose")
    await sees(answer, "See src/__init__.py © → &lt; and this, in ~5/~10 ms.")
    await sees(answer, "⚠️ careful")
    expect(await answer.locator("ol").getAttribute("start")).toBe("0")
    expect(await answer.locator("td br").count()).toBe(1)
    const lines = await answer.locator("th, td:not(:last-child)").evaluateAll((cells) =>
      cells.map((cell) => {
        const range = document.createRange()
        range.selectNodeContents(cell)
        return range.getClientRects().length
      })
    )
    expect(lines).toEqual(Array(9).fill(1))
  })

  it("offers the raw text, and copies it", async () => {
    await page.getByRole("button", { name: "Raw text" }).click()
    expect(await turn.locator("pre").textContent()).toBe(markdown)
    await page.getByRole("button", { name: "Copy the answer" }).click()
    await sees(page, "Copied.")
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(markdown)
  })

  it("opens the folders of a receipt", async () => {
    await page.getByText("src/ (13 files)").click()
    await page.getByText("src/deep/ (12 files)").click()
    await sees(page.locator(".receipt"), "src/deep/part11.ts")
  })

  it("shows a JSON answer as JSON", async () => {
    await ask("As JSON")
    expect(JSON.parse(await turn.locator("pre").innerText())).toEqual(JSON.parse(json))
  })

  it("says that an answer was truncated", async () => {
    await ask("Go on")
    await sees(turn, "This answer is incomplete")
  })

  it("counts a turn that was billed and failed", async () => {
    await ask("Cheap", { session_id: "bill" })
    const failing = { instructions: "Dear", session_id: "bill", structured_output_schema: { type: "object" } }
    expect((await agent.callTool("chat", failing)).isError).toBe(true)
    await rows(page, /Cheap\$0\.27/).waitFor()
    await sees(page.locator(".facts"), "$0.25")
  })

  it("shows a review's findings and its checked references", async () => {
    expect(await agent.callTool("review", { diff: "uncommitted" })).not.toMatchObject({ isError: true })
    await rows(page, "Review").click()
    await sees(page.locator(".findings"), /high The lock is never released src\/lock\.ts:1 shown to the model/)
    await sees(page.locator(".references"), "src/lock.ts:99 does not exist")
    await sees(page.locator(".receipt"), /^Diff of .*\+1 −1/)
  })

  it("is searched from the address, with the match marked", async () => {
    await page.getByRole("searchbox").fill("AUTHENTICATION")
    await page.waitForURL(/search=AUTHENTICATION/)
    await page.reload()
    await sees(turn.locator("td mark"), "authentication")
    expect(await rows(page).count()).toBe(1)
  })

  it("shows a match in another form of the word, and in a file's name", async () => {
    await page.getByRole("searchbox").fill("pressing")
    await sees(turn.locator(".match mark"), /^pressed$/)
    await page.getByRole("searchbox").fill("part11")
    await sees(turn.locator(".match"), "src/deep/part11.ts")
  })
})

it("agrees with signalbox spend", async () => {
  const store = new Database(join(box.home, "signalbox.db"))
  const book = store.prepare(
    `INSERT INTO spend (id, day, principal, project, conversation, model, reserved, input_tokens, cost)
     VALUES (@model, @day, 'token:ci', 'team', '', @model, @reserved, @tokens, @cost)`
  )
  const ago = (days: number) => dayBefore(Date.now(), days)
  book.run({ model: "a-week-ago", day: ago(7), reserved: 0, tokens: 9, cost: 2 })
  book.run({ model: "before-that", day: ago(8), reserved: 0, tokens: 9, cost: 4 })
  book.run({ model: "under-way", day: ago(0), reserved: 1.5, tokens: 0, cost: null })
  book.run({ model: "home-made", day: ago(1), reserved: 0, tokens: 9, cost: 0 })
  store.close()
  const printed = await run(box, ["spend", "--since", "7d"])
  expect(printed.stdout).toMatch(/home-made.*no price/)
  const [, since, total] = /Spent since (\S+): (\S+)/.exec(printed.stderr) ?? []
  await show(page, "Spend")
  await page.getByRole("button", { name: "7 days" }).click()
  await sees(page, `Since ${since}`)
  await page.getByRole("heading", { name: `${total}` }).waitFor()
  await sees(page, "requests that have no bill yet: $1.50.")
  await section(page, "By model").getByRole("row", { name: "home-made no price" }).waitFor()
  await section(page, "By day")
    .getByRole("row", { name: `${ago(7)} $2.00` })
    .waitFor()
  await page.waitForURL(/days=7/)
})

it("keeps edits made as JSON when it goes back to the form", async () => {
  await show(page, "Try a tool")
  await rows(page, "db__query").click()
  await page.getByRole("button", { name: "Edit as JSON" }).click()
  await page.getByRole("textbox").fill('{"sql": "from JSON", "limit": 3, "extra": true}')
  await page.getByRole("button", { name: "Back to the form" }).click()
  expect(await page.getByRole("textbox", { name: "sql" }).inputValue()).toBe("from JSON")
  await sees(section(page, "Arguments"), '"extra"')
  await page.keyboard.press("Control+Enter")
  await sees(section(page, "Result"), 'ran {"sql":"from JSON","limit":3}')
})

describe("the traffic", () => {
  it("keeps its filter in the address, and the back button returns to the one before", async () => {
    await show(page, "Traffic")
    await filterBy(page, "tool == 'db__query' && !tool.contains('/#%')")
    await filterBy(page, "tool == 'none'")
    await page.reload()
    await sees(page, "No call matches")
    await page.goBack()
    await sees(page, /^1 row$/)
  })

  it("exports no empty tape, and nothing while the field and the list disagree", async () => {
    const saved: Array<string> = []
    page.on("download", (download) => saved.push(download.url()))
    const save = () => page.getByRole("button", { name: "Export" }).click()
    await page.getByRole("searchbox").fill("tool == 'none'")
    await save()
    await sees(page, "Nothing was saved yet")
    await save()
    await sees(page, "Nothing was saved: the history has no such call")
    await filterBy(page, "tool == 'db__query'")
    const [download] = await Promise.all([page.waitForEvent("download"), save()])
    expect(readFileSync(await download.path(), "utf8").match(/"method":"tools\/call"/g)).toHaveLength(1)
    expect(saved).toHaveLength(1)
    await filterBy(page, "")
  })
})

/** With SCREENSHOTS set to a folder, a picture of each view at each width is saved there. */
describe("every view", () => {
  const sizes = [
    [1280, "light"],
    [800, "dark"],
    [390, "light"]
  ] as const
  const cutOff = () =>
    [...document.querySelectorAll("nav a, header button, .bar > *, .detail, .calls [role=option] > :nth-child(4)")]
      .filter((each) => each.getBoundingClientRect().right > innerWidth || each.scrollWidth > each.clientWidth + 1)
      .map((each) => `cut off: ${each.textContent.slice(0, 40)}`)

  const inspect = async (name: string) => {
    await page.locator(".loading").first().waitFor({ state: "detached" })
    for (const [width, colorScheme] of sizes) {
      await page.setViewportSize({ width, height: 800 })
      await page.emulateMedia({ colorScheme })
      const found = [...(await violations(page)), ...(await page.evaluate(cutOff))]
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${width}.png` })
      expect.soft(found, `${name} at ${width} px`).toEqual([])
    }
  }

  it("fits and passes axe-core, in both themes", async () => {
    agent.callTool("db__write", { sql: "delete from orders where id = 7" }).catch(() => {})
    await page.locator("nav .count").waitFor()
    for (const tab of await page.getByRole("navigation").getByRole("link").all()) {
      await tab.click()
      await tab.and(page.locator("[aria-current=page]")).waitFor()
      await inspect(/^\w+?(?=\d|\b)/.exec((await tab.textContent()) ?? "")?.[0] ?? "")
    }
  }, 600_000)

  it("does so with a call, a review, a draft and a dialog open", async () => {
    await show(page, "Traffic")
    await rows(page, "db__write").click()
    await inspect("Unfinished")
    await page.getByRole("button", { name: "Export" }).click()
    await sees(page, "running or lost has no answer")
    await rows(page, "db__query").click()
    await inspect("Call")
    await page.keyboard.press("m")
    await inspect("Rule")
    await page.getByRole("button", { name: "Edit as a draft" }).click()
    await sees(page.locator(".detail"), "would have acted")
    await inspect("Trial")
    await show(page, "Conversations")
    await page.getByRole("searchbox").fill("released")
    await page.locator(".findings").waitFor()
    await inspect("Review")
    await page.getByRole("searchbox").fill("authentication")
    await turn.locator("table").scrollIntoViewIfNeeded()
    await inspect("Markdown")
    await show(page, "Pauses")
    await page.getByRole("button", { name: "Edit" }).click()
    await inspect("Draft")
    await page.getByRole("button", { name: "Help" }).click()
    await inspect("Help")
  }, 600_000)
})
