import { join } from "node:path"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { History } from "@signalbox/store/History"
import * as SqlHistory from "@signalbox/store/SqlHistory"
import * as Sqlite from "@signalbox/store/Sqlite"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { afterAll, expect, it } from "vitest"
import { sandbox } from "../support/index.js"
import { filterBy, rows, sees, startBrowser } from "./browser.js"
import { startConsole } from "./support.js"

const total = 100_000
const box = sandbox()
afterAll(box.close)

const entry = (n: number): Entry => ({
  ...{ id: `seed-${n}`, parent: undefined, kind: "call", frame: n, at: Date.now(), durationMs: n % 700 },
  ...{ direction: "client-to-server", principal: "local", session: undefined, transport: "stdio", origin: "client" },
  ...{ client: "agent", method: "tools/call", server: "db", tool: `tool-${n}.`, readOnly: true, outcome: "ok" },
  ...{ params: { arguments: { n } }, modifiedParams: undefined, originalAnswer: undefined, decisions: [] },
  result: { content: [] }
})

const record = (from: number, count: number) =>
  Effect.flatMap(History, (history) =>
    Effect.zipRight(
      Effect.forEach(Array.from({ length: count }), (_, n) => history.record(entry(from + n))),
      history.flush
    )
  ).pipe(
    Effect.provide(Layer.provide(SqlHistory.layer(), Sqlite.layer({ file: join(box.home, "signalbox.db") }))),
    Effect.runPromise
  )

for (let from = 0; from < total; from += 20_000) await record(from, 20_000)
const { page, faults } = await (await startBrowser(box))((await startConsole(box)).link)
const list = page.getByRole("listbox")

/** Scrolls three screens in each of 120 frames, and gives the milliseconds between frames, the shortest first. */
const frames = `(async () => {
  const [list, times] = [document.querySelector("[role=listbox]"), []]
  const frame = () => new Promise(requestAnimationFrame)
  for (let last = await frame(); times.length < 120; ) {
    list.scrollTop -= 3 * list.clientHeight
    const now = await frame()
    times.push(Math.round(now - last))
    last = now
  }
  return times.sort((a, b) => a - b)
})()`

it("scrolls through 100,000 rows, and draws only those in sight", async () => {
  await list.evaluate(async (box) => {
    while (!box.textContent.includes("tool-0.")) {
      box.scrollTo(0, box.scrollHeight)
      await new Promise(requestAnimationFrame)
    }
  })
  await sees(page, /^100,000 rows$/)
  expect(await rows(page).count()).toBeLessThan(80)
  const times = await page.evaluate<Array<number>>(frames)
  console.log(`Between frames at 100,000 rows: median ${times[60]} ms, 95th percentile ${times[114]} ms`)
}, 600_000)

it("keeps a person's place while rows arrive", async () => {
  const row = rows(page, await rows(page).nth(20).getByText(/tool-/).innerText())
  const before = await row.boundingBox()
  await record(total, 50)
  await sees(page, /^100,050 rows$/)
  expect(await row.boundingBox()).toEqual(before)
  await page.keyboard.press("g")
  await page.getByRole("heading", { name: "tool-100049." }).waitFor()
})

it("finds the oldest of them by a filter", async () => {
  await filterBy(page, "args.n < 2")
  await sees(page, /^2 rows$/)
  expect(await rows(page).getByText(/tool-/).allInnerTexts()).toEqual(["tool-1.", "tool-0."])
  expect(faults).toEqual([])
})
