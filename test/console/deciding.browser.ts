/** No key that is meant as text decides a pause, and nothing that a person wrote is lost. */
import { afterAll, afterEach, expect, it } from "vitest"
import { connectToSignalbox, referenceServer, sandbox, textOf } from "../support/index.js"
import { rows, sees, show, startBrowser } from "./browser.js"
import { apiAt, production, startConsole } from "./support.js"

const box = sandbox()
const { mcpServers, rules } = production(box)
box.configure({
  mcpServers: { ...mcpServers, demo: referenceServer("everything") },
  rules: [...rules, { name: "weather", when: "tool == 'demo__get-structured-content'", action: "pause" }]
})
afterAll(box.close)

const [agent, { link }, open] = await Promise.all([connectToSignalbox(box), startConsole(box), startBrowser(box)])
const { page, faults } = await open(link)
const api = apiAt(link)
const { keyboard } = page
const area = page.getByRole("textbox")
const sentence = "please try again later"

const waiting = () => api.get<ReadonlyArray<{ id: string; preview: string }>>("pauses")
const rejectElsewhere = async (text: string) => {
  const found = (await waiting()).find(({ preview }) => preview.includes(text))
  expect(await api.status(`pauses/${found?.id}`, { _tag: "Reject" })).toBe(200)
}
const isShown = (text: string) => sees(page.locator(".detail .code"), text)
const pick = async (text: string) => {
  await rows(page, text).click()
  await isShown(text)
}

let calls: Array<ReturnType<typeof agent.callTool>> = []
const hold = async (...statements: ReadonlyArray<string>) => {
  await show(page, "Pauses")
  for (const sql of statements) {
    calls.push(agent.callTool("db__write", { sql }))
    await rows(page, new RegExp(`waiting.*${sql}`)).waitFor()
  }
}

afterEach(async () => {
  for (const { preview } of await waiting()) await rejectElsewhere(preview)
  await Promise.all(calls)
  calls = []
  expect(faults).toEqual([])
})

it("keeps the box, its focus and its text when the pause ends in mid sentence", async () => {
  await hold("other-1", "mine-1")
  await pick("mine-1")
  await keyboard.type("rplease ")
  await rejectElsewhere("mine-1")
  await sees(page.getByRole("alert"), /was rejected by .* What you wrote was not sent/)
  await keyboard.type("try again later", { delay: 30 })
  await keyboard.press("Control+Enter")
  expect(await area.inputValue()).toBe(sentence)
  expect(await waiting()).toMatchObject([{ preview: '{"sql":"other-1"}' }])
})

it("takes a sentence into a box when the pause ended just before the r", async () => {
  await hold("other-2", "mine-2")
  await pick("mine-2")
  await rejectElsewhere("mine-2")
  await sees(page, "Find this call in the traffic")
  await keyboard.type(`r${sentence}`, { delay: 30 })
  expect(await area.inputValue()).toBe(sentence)
  expect(await waiting()).toHaveLength(1)
})

it("goes on to the next waiting pause with j after a decision", async () => {
  await hold("first-3", "second-3", "third-3")
  await pick("second-3")
  await keyboard.press("a")
  await rows(page, /resumed.*second-3/).waitFor()
  await keyboard.press("j")
  await isShown("third-3")
  await keyboard.type("aj")
  await isShown("first-3")
  expect(textOf(await (calls[2] ?? Promise.reject()))).toContain("ran")
})

it("keeps each pause's draft through other rows and views", async () => {
  await hold("first-4", "second-4")
  await pick("first-4")
  await keyboard.press("e")
  await area.fill('{"sql": "edited-4"}')
  await pick("second-4")
  await keyboard.type("rNot today")
  await show(page, "Traffic")
  await show(page, "Pauses")
  await expect.poll(() => area.inputValue(), { timeout: 30_000 }).toBe('{"sql": "edited-4"}')
  await keyboard.press("a")
  await sees(page, "Send or cancel what you wrote first.")
  await keyboard.press("j")
  await isShown("second-4")
  expect(await area.inputValue()).toBe("Not today")
  await keyboard.press("Control+Enter")
  expect(textOf(await (calls[1] ?? Promise.reject()))).toContain("Not today")
})

it("tells the loser of a race", async () => {
  await hold("raced-5")
  await pick("raced-5")
  const beatIt = async (route: { continue(): Promise<void> }) => {
    await rejectElsewhere("raced-5")
    await route.continue()
  }
  await page.route(/api\/pauses\/(?!ended|watch)/, beatIt, { times: 1 })
  await page.getByRole("button", { name: "Approve" }).click()
  await sees(page, "Find this call in the traffic")
  await sees(page.getByRole("alert"), /already rejected by .* This decision has no effect/)
})

it("starts a mock from the tool's output schema, which the agent's SDK accepts", async () => {
  await agent.listTools()
  const calling = agent.callTool("demo__get-structured-content", { location: "Chicago" })
  await pick("Chicago")
  await keyboard.press("m")
  await keyboard.press("Control+Enter")
  const blank = { temperature: 0, conditions: "", humidity: 0 }
  expect(await calling).toMatchObject({ structuredContent: blank, content: [{ text: JSON.stringify(blank) }] })
})

it("approves nothing for a sentence that is typed where there is no box", async () => {
  await hold("other-7")
  await pick("other-7")
  await keyboard.type("oh, a ")
  await sees(page, "That looked like typing")
  expect(await waiting()).toHaveLength(1)
})
