import { join } from "node:path"
import type { Entry } from "@signalbox/core/TapeRecorder"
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
  Effect.flatMap(SqlHistory.History, (history) =>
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

const profiler = await page.context().newCDPSession(page)
await profiler.send("Performance.enable", { timeDomain: "threadTicks" })

/** The CPU time of the page's main thread, which other work on the machine does not inflate. */
const busyMillis = async () =>
  1000 *
  ((await profiler.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0)

/** Scrolls by five rows in each frame, and reports what a frame costs. */
const report = async (size: string, frames = 120) => {
  await list.evaluate((box) => box.scrollTo(0, box.scrollHeight - 20_000))
  const before = await busyMillis()
  await list.evaluate(async (box, count) => {
    for (let frame = 0; frame < count; frame++) {
      box.scrollTop += 130
      await new Promise(requestAnimationFrame)
    }
  }, frames)
  console.log(
    `A frame of scrolling at ${size} rows takes ${(((await busyMillis()) - before) / frames).toFixed(1)} ms of CPU.`
  )
}

it("scrolls through 100,000 rows, and draws only those in sight", async () => {
  await sees(page, /^1,000 rows/)
  await report("1,000")
  await list.evaluate(async (box) => {
    while (!box.textContent.includes("tool-0.")) {
      box.scrollTo(0, box.scrollHeight)
      await new Promise(requestAnimationFrame)
    }
  })
  await sees(page, /^100,000 rows$/)
  expect(await rows(page).count()).toBeLessThan(80)
  await report("100,000")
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
