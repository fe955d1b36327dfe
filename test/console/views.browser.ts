/** `signalbox console`, watching an agent's own Signalbox process. */
import { afterAll, afterEach, describe, expect, it } from "vitest"
import { connect, connectToSignalbox, mockProviders, sandbox, serve, textOf, until } from "../support/index.js"
import { filterBy, rows, section, sees, show, startBrowser } from "./browser.js"
import { createToken, linkOf, production, startConsole } from "./support.js"

const markup = '<img src=x onerror="alert(1)"><script>alert(2)</script><b id=planted>bold</b>'
const hostile = [
  markup,
  `Inline ${markup}`,
  "[run](javascript:alert(3)) ![pixel](/outside.png) <javascript:alert(4)> [safe](https://example.com/a)",
  "[reference][r] and `<i>code</i>` and **strong** &lt;u&gt;",
  "[r]: data:text/html,x"
].join("\n\n")

const providers = await mockProviders([
  { match: { userMessage: "Count", hasToolResult: true }, response: { content: "# Found\n\n- **Two** users" } },
  { match: { userMessage: "Count" }, response: { toolCalls: [{ name: "db__query", arguments: { sql: "count" } }] } },
  { match: { userMessage: "Nest" }, response: { content: `${"> ".repeat(5000)}bottom` } },
  { match: { userMessage: "Hostile" }, response: { content: hostile } }
])
const box = sandbox({ env: providers.envOf.openai })
const config = production(box)
const cap = { name: "cap", when: "has(args.limit)", action: "modify", args: { limit: 100 } }
box.configure({ ...config, rules: [...config.rules, cap] })
afterAll(box.close)
afterAll(providers.close)

const [agent, { link }, open] = await Promise.all([connectToSignalbox(box), startConsole(box), startBrowser(box)])
const { page, faults } = await open(link, { permissions: ["notifications"] })
const press = async (...keys: ReadonlyArray<string>) => {
  for (const key of keys) await page.keyboard.press(key)
}
afterEach(() => expect(faults).toEqual([]))

describe("traffic", () => {
  it("comes in live, and shows what a rule changed", async () => {
    await sees(page, "Live")
    await agent.callTool("db__query", { sql: "select", limit: 5000 })
    await rows(page, /signalbox-tests.*db__query.*ok.*cap/).click()
    const request = section(page, "Request, as changed")
    expect(await request.locator("del").textContent()).toContain('"limit": 5000')
    expect(await request.locator("ins").textContent()).toContain('"limit": 100')
  })

  it("is filtered by CEL, and says what is wrong with a filter", async () => {
    await agent.callTool("db__send_email", { to: "ops@example.com" })
    await filterBy(page, "tol == 'x'")
    await sees(page.getByRole("alert"), "Did you mean 'tool'?")
    await filterBy(page, "args.to.startsWith('ops')")
    await rows(page, "db__send_email").waitFor()
    expect(await rows(page).count()).toBe(1)
  })

  it("makes a mock rule that works when it is pasted", async () => {
    await rows(page).click()
    await section(page, "Response").waitFor()
    await press("m")
    const rule = JSON.parse(await page.getByRole("dialog").locator("pre").innerText())
    await press("Escape")
    box.configure({ ...config, rules: [...config.rules, rule] })
    await until(() => agent.stderr().includes("Reloaded the config"), "the reload")
    expect(textOf(await agent.callTool("db__send_email", { to: "nobody" }))).toContain("ops@example.com")
    await filterBy(page, "")
    await rows(page, /mocked.*mock-db__send_email/).waitFor()
  })

  it("unfolds a consultation into the calls that its model made", async () => {
    box.write("src/users.ts", "export const users = 2\n")
    await agent.callTool("chat", { instructions: "Count the users", context: ["src"], tools: ["db__query"] })
    await rows(page, "chat").click()
    expect(await rows(page, /model.*db__query/).count()).toBe(0)
    await press("ArrowRight")
    await rows(page, /model.*db__query/).click()
    await sees(section(page, "Request"), '"count"')
  })
})

it("shows the conversation with its receipt, the spend and the session", async () => {
  await press("3")
  await page.getByRole("heading", { name: "Found" }).waitFor()
  await sees(page.locator(".receipt"), "src/users.ts")
  await sees(page.locator("li strong"), "Two")
  await press("4")
  await page.getByRole("img", { name: "Spend by day and model" }).waitFor()
  await page.getByRole("cell", { name: /^gpt-/ }).waitFor()
  await press("6")
  await page.getByRole("button", { name: "Show its traffic" }).click()
  await rows(page, "db__send_email").first().waitFor()
  await filterBy(page, "")
})

describe("a pause", () => {
  const pause = async (sql: string) => {
    const calling = agent.callTool("db__write", { sql })
    await show(page, "Pauses")
    await rows(page, new RegExp(`waiting.*${sql}`)).click()
    await page.getByRole("button", { name: "Approve" }).waitFor()
    return { calling }
  }

  it("is edited and approved from the keyboard, but not with broken JSON", async () => {
    const { calling } = await pause("delete all")
    await press("e")
    await page.getByRole("textbox").fill('{"sql": ')
    await sees(page, "This is not JSON")
    await press("Control+Enter")
    await page.getByRole("textbox").fill('{"sql": "delete one"}')
    await press("Control+Enter")
    expect(textOf(await calling)).toContain('ran {"sql":"delete one"}')
    await section(page, "Arguments, as edited").waitFor()
  })

  it("keeps the digits of a number that the approver writes", async () => {
    const { calling } = await pause("delete a row")
    await press("e")
    await page.getByRole("textbox").fill('{"sql": "delete a row", "row": 9007199254740993}')
    await press("Control+Enter")
    expect(textOf(await calling)).toContain("set row to 9007199254740993")
    await section(page, "Arguments, as edited").getByText("9007199254740993").waitFor()
  })

  it.each([
    ["r", "Not on a Friday", "Not on a Friday"],
    ["m", '{"content": [{"type": "text", "text": "Pretend"}]}', "Pretend"]
  ])("is answered after %s with what was written", async (key, written, told) => {
    const { calling } = await pause(`by ${key}`)
    await press(key)
    await page.getByRole("textbox").fill(written)
    await press("Control+Enter")
    expect(textOf(await calling)).toContain(told)
  })

  it("is not approved by a key meant for the one before", async () => {
    const [second, first] = [await pause("second"), await pause("first")]
    await press("a")
    await first.calling
    await sees(page, "Find this call in the traffic")
    await press("a")
    await rows(page, /waiting.*second/).click()
    await page.getByRole("button", { name: "Reject" }).click()
    await page.getByRole("button", { name: "Reject" }).click()
    expect((await second.calling).isError).toBe(true)
  })

  it("raises a notification while the person is in another window", async () => {
    await page.evaluate(`
      document.hasFocus = () => false
      Notification = class extends Notification {
        static permission = "granted"
        constructor(title, options) { super(title, options); window.notified = title }
      }; undefined`)
    const { calling } = await pause("elsewhere")
    expect(await page.evaluate("window.notified")).toBe("db__write is paused")
    await press("a")
    await calling
  })
})

describe("hostile text", () => {
  const planted = () => page.locator("main :is(img, script, #planted, u)").count()

  it("stays text in arguments and in a tool's output", async () => {
    const calling = agent.callTool("db__write", { sql: markup })
    await rows(page, /waiting.*onerror/).click()
    await sees(section(page, "Arguments"), "<script>alert(2)</script>")
    expect(await planted()).toBe(0)
    await press("a")
    await calling
    await page.getByRole("link", { name: "Find this call" }).click()
    await sees(section(page, "Response"), "<script>alert(2)</script>")
    expect(await planted()).toBe(0)
  })

  it("stays text in a model's answer, whose links lead only to the web", async () => {
    await agent.callTool("chat", { instructions: `Hostile ${markup}` })
    await show(page, "Conversations")
    await rows(page, "Hostile").click()
    const answer = page.locator(".turn > .prose").filter({ hasText: "Inline" })
    for (const text of [`Inline ${markup}`, "[image: pixel]", "<i>code</i>", "<u>"]) await sees(answer, text)
    expect(await planted()).toBe(0)
    const links = await answer.locator("a").evaluateAll((all) => all.map((each) => each.getAttribute("href")))
    expect(links).toEqual(["https://example.com/a"])
  })

  it("cannot break the page by nesting", async () => {
    await agent.callTool("chat", { instructions: "Nest" })
    await rows(page, "Nest").click()
    await sees(page.locator(".turn"), "bottom")
  })

  it("could not become markup even through a mistake in the page", async () => {
    const other = await open(link)
    const plant = (html: string) => document.body.insertAdjacentHTML("beforeend", html)
    await expect(other.page.evaluate(plant, markup)).rejects.toThrow(/TrustedHTML/)
    await other.page.close()
  })
})

it("has help, and keeps a chosen theme and the view through a reload", async () => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
  const light = await background()
  await press("?")
  await page.getByRole("dialog", { name: "Keyboard" }).waitFor()
  await press("Escape", "t")
  await page.reload()
  await rows(page, "Hostile").waitFor()
  expect(await background()).not.toBe(light)
})

it("signs a team in, and offers no decision without the role", async () => {
  const file = box.write("team.json", JSON.stringify({ ...config, auth: { tokens: true } }))
  const [server, alice, ann] = await Promise.all([
    serve(box, ["--config", file]),
    createToken(box, "alice"),
    createToken(box, "ann", "approver")
  ])
  const hers = await connect(box, server.url, { headers: { authorization: `Bearer ${alice}` } })
  const calling = hers.callTool("db__write", { sql: "team" })
  const { page: tab } = await open(`${await linkOf(server)}#/pauses`)
  const signIn = async (token: string) => {
    await tab.getByLabel("Token or link").fill(token)
    await tab.keyboard.press("Enter")
  }
  await signIn("wrong")
  await tab.getByRole("alert").waitFor()
  await signIn(alice)
  await sees(tab, "Another person decides this one")
  expect(await rows(tab).count()).toBe(1)
  expect(await tab.getByRole("button", { name: "Approve" }).count()).toBe(0)
  await tab.getByRole("button", { name: "Sign out" }).click()
  await signIn(ann)
  await tab.getByRole("button", { name: /^Approve/ }).click()
  expect(textOf(await calling)).toContain("ran")
})
