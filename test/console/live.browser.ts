/** What is happening now, in other processes: running calls, the rules in force, and the state of servers. */
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the config's references
import { join } from "node:path"
import { afterAll, afterEach, describe, expect, it } from "vitest"
import { connect, connectToSignalbox, node, root, sandbox, serve, textOf, until } from "../support/index.js"
import { violations } from "./axe.js"
import { filterBy, rows, section, sees, show, startBrowser } from "./browser.js"
import { apiAt, createToken, linkOf, production, startConsole } from "./support.js"

const box = sandbox({ env: { DB_NAME: "from-the-environment" } })
const mcpServers = { ...production(box).mcpServers, ci: node(join(root, "test/console/slow-server.mjs")) }
const base = [
  ...production(box).rules,
  { name: "no-drop", when: "has(args.sql) && args.sql == 'drop ${DB_NAME}'", action: "block" },
  { name: "cards", action: "redact", patterns: ["4111-1111"] }
]
box.configure({ mcpServers, rules: base })
afterAll(box.close)

const [agent, { link }, open] = await Promise.all([connectToSignalbox(box), startConsole(box), startBrowser(box)])
const { page, faults } = await open(link)
const detail = page.getByRole("complementary", { name: "Call" })
afterEach(() => expect(faults).toEqual([]))

const isAccessible = async (name: string) => {
  expect.soft(await violations(page), name).toEqual([])
  await page.setViewportSize({ width: 390, height: 800 })
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(390)
  await page.setViewportSize({ width: 1360, height: 800 })
}

const reloads = () => agent.stderr().split("Reloaded the config").length
const reconfigure = async (config: object) => {
  const before = reloads()
  box.configure({ mcpServers, rules: base, ...config })
  await until(() => reloads() > before, "the reload")
}

describe("a call in flight", () => {
  it("is listed with its progress, and its link shows the answer once there is one", async () => {
    const calling = agent.callTool("ci__build", { until: join(box.cwd, "done") }, { onprogress: () => {} })
    await rows(page, /ci__build.*3 of 10 · Linking.*\d.*running/).click()
    await sees(section(page, "Request"), "done")
    await isAccessible("running")
    await page.reload()
    await sees(detail, "This call is still running")
    box.write("done", "")
    await calling
    await sees(section(page, "Response"), "Built it")
    await rows(page, /ci__build.*ok/).waitFor()
    expect(await rows(page, "ci__build").count()).toBe(1)
  })

  it("shows no arguments while it waits before a rule that hides some", async () => {
    const calling = agent.callTool("db__write", { sql: "charge 4111-1111" })
    await rows(page, /db__write.*waiting/).click()
    await sees(detail, "This call waits for a person")
    await sees(detail, "The parameters are not shown")
    const api = apiAt(link)
    const [pause] = await api.get<Array<{ id: string }>>("pauses")
    await api.send(`pauses/${pause?.id}`, { _tag: "Resume" })
    expect(textOf(await calling)).toContain("charge [redacted]")
  })

  it("is said to be lost when its process is killed", async () => {
    const server = await serve(box)
    const other = await connect(box, server.url)
    other.callTool("ci__build", { until: join(box.cwd, "never") }).catch(() => {})
    await filterBy(page, "outcome != 'ok' && args.until.endsWith('never')")
    await rows(page, /ci__build.*running/).click()
    await server.stop("SIGKILL")
    await sees(detail, "This call was lost")
    await filterBy(page, "")
    await rows(page, /ci__build.*lost/).click()
    await sees(detail, "It may have had its effect")
    await isAccessible("lost")
  })

  it("is not made up for a link to nothing", async () => {
    await page.goto(`${link.split("#")[0]}#/traffic/id=nothing-1`)
    await sees(detail, "This call is not running, and not in the history")
  })
})

describe("rules", () => {
  const ruleFor = async (key: "m" | "p", sql: string) => {
    await show(page, "Traffic")
    await filterBy(page, `args.sql == '${sql}'`)
    await rows(page).first().click()
    await section(page, "Response").waitFor()
    await page.keyboard.press(key)
    const dialog = page.getByRole("dialog")
    await dialog.getByRole("button", { name: "Only for these arguments" }).click()
    await sees(dialog, "It would have acted on 1 of")
    await isAccessible("dialog")
    const rule = JSON.parse(await dialog.locator("pre").innerText())
    await page.keyboard.press("Escape")
    return rule
  }

  it("made from calls to one tool go into one config, and match the very text of their arguments", async () => {
    const texts = ["echo ${DB_NAME} $${x}", "select 2", "rm -rf ${HOME}/build"] as const
    for (const sql of texts) await agent.callTool("db__query", { sql })
    const made = [await ruleFor("m", texts[0]), await ruleFor("m", texts[1]), await ruleFor("p", texts[2])]
    await reconfigure({
      rules: [...base, ...made.map((rule) => ({ ...rule, ...(rule.timeout && { timeout: "1s" }) }))]
    })
    expect(textOf(await agent.callTool("db__query", { sql: texts[0] }))).toBe(`ran {"sql":"${texts[0]}"}`)
    expect(textOf(await agent.callTool("db__query", { sql: texts[0], limit: 1 }))).toContain('"limit":1')
    expect(textOf(await agent.callTool("db__query", { sql: texts[2] }))).toContain(made[2].name)
    await show(page, "Rules")
    await rows(page, new RegExp(`${made[0].name}.*acted 1 time$`)).waitFor()
    await rows(page, new RegExp(`${made[1].name}.*acted 0 times`)).waitFor()
  })

  it("are shown as written, without variables' values or patterns, and counted live", async () => {
    await rows(page, /no-drop.*acted 0 times/).click()
    await sees(page, "drop ${DB_NAME}")
    await agent.callTool("db__query", { sql: "drop from-the-environment" })
    await rows(page, /no-drop.*acted 1 time/).waitFor()
    expect(JSON.stringify(await apiAt(link).get("rules"))).not.toMatch(/from-the-environment|4111/)
    await page.getByRole("link", { name: "Show its traffic" }).click()
    await rows(page, /blocked.*no-drop/).waitFor()
  })

  it("say why an edit of the config was refused, until it is mended", async () => {
    await show(page, "Rules")
    box.configure({ mcpServers, rules: [{ name: "typo", when: "tol == 'x'", action: "block" }] })
    await sees(page.getByRole("alert"), /config\.json:\d+:\d+.*Did you mean 'tool'/)
    await rows(page, "no-drop").click()
    await isAccessible("rules")
    await reconfigure({})
    await page.getByRole("alert").waitFor({ state: "detached" })
  })

  it("are tried as a draft on the history, which cannot read the environment", async () => {
    await rows(page, "Try a draft").click()
    const draft = page.getByRole("textbox", { name: "Draft" })
    await draft.fill('{"name": "a", "action": "blok"}')
    await sees(page.getByRole("alert"), /draft:1:\d+.*block/)
    await draft.fill('{"name": "a", "action": "block", "reason": "${DB_NAME}"}')
    await sees(page.getByRole("alert"), "tried without the environment")
    await draft.fill(`// Reads\n{"name": "a", "action": "block", "when": "args.sql.startsWith('select')"},`)
    await sees(page, "It would have acted on 1 of")
    await sees(page, "Its condition has no answer for 1 message")
    await sees(section(page, "Messages"), '{"sql":"select 2"}')
    await isAccessible("draft")
  })
})

it("tells a wrong fix of a server from a right one, and a new name from an ended process", async () => {
  const exiting = (code: number) => node("-e", `process.exit(${code})`)
  await reconfigure({ mcpServers: { ...mcpServers, docs: exiting(3) } })
  await agent.listTools()
  await show(page, "Upstreams")
  await rows(page, /docs.*failed/).click()
  await reconfigure({ mcpServers: { ...mcpServers, docs: exiting(4) } })
  await sees(page, /^code 4$/)
  await isAccessible("upstreams")
  await reconfigure({ mcpServers: { ...mcpServers, docs: mcpServers.ci } })
  await rows(page, /docs.*ready/).waitFor()
  await reconfigure({ mcpServers: { ...mcpServers, manual: mcpServers.ci } })
  await sees(page, "This server is no longer in the config")
  await rows(page, /manual.*not started/).waitFor()
})

it("takes away what a removed role showed, and brings it back with the role", async () => {
  const team = (...viewer: ReadonlyArray<string>) =>
    box.write("team.json", JSON.stringify({ auth: { tokens: true, roles: { viewer } } }))
  const [server, token] = await Promise.all([serve(box, ["--config", team("token:vic")]), createToken(box, "vic")])
  const { page: tab } = await open(`${await linkOf(server)}#token=${token}`)
  await rows(tab, "db__query").first().waitFor()
  await show(tab, "Upstreams")
  await rows(tab, "manual").waitFor()
  const stream = await apiAt(await linkOf(server), token).send("pauses/watch")
  team()
  await sees(tab, "needs the viewer role")
  await stream.text()
  await show(tab, "Traffic")
  await sees(tab, "No traffic yet")
  team("token:vic")
  await rows(tab, "db__query").first().waitFor()
})

it("says when more calls are running than a process lists, and shows what each is about", async () => {
  await page.goto(link)
  const calls = Array.from({ length: 201 }, () => agent.callTool("ci__build", { until: join(box.cwd, "all-done") }))
  await page.getByText(/200 running · More may be running/).waitFor()
  box.write("all-done", "")
  await Promise.all(calls)
  await page.getByText(/More may be running/).waitFor({ state: "hidden" })
  await rows(page, /ci__build .*all-done.*ok/)
    .first()
    .waitFor()
})
