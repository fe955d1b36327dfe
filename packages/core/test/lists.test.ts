import { expect, it } from "@effect/vitest"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import { ClientError } from "../src/ClientError.js"
import { readPages } from "../src/Lists.js"

type Page = readonly [names: string, nextCursor?: string]

const read = (pageAt: (index: number) => Page | McpError.McpError | ClientError) => {
  let asked = 0
  const reading = readPages("tools/list", () => {
    const page = pageAt(asked++)
    return "_tag" in page
      ? Effect.fail(page)
      : Effect.succeed({ tools: [...page[0]].map((name) => ({ name })), nextCursor: page[1] })
  })
  return Effect.map(reading, ({ pages, problem }) => ({ kept: pages.length, asked, problem }))
}

const circle = expect.stringContaining("circle")

it.effect.each<[string, Parameters<typeof read>[0], object]>([
  ["one cursor for ever", () => ["ab", "8"], { kept: 1, asked: 2, problem: circle }],
  ["two pages in turn", (n) => (n % 2 ? ["b", "0"] : ["a", "1"]), { kept: 2, asked: 3, problem: circle }],
  ["one page under new cursors", (n) => ["a", `${n}`], { kept: 1, asked: 4, problem: circle }],
  ["an empty last page that names itself", (n) => [n ? "" : "a", ""], { kept: 1, asked: 2, problem: circle }],
  ["new items under one cursor", (n) => (n < 3 ? [`${n}`, "more"] : ["z"]), { kept: 4, problem: undefined }],
  ["empty pages on the way", (n) => (n < 9 ? ["", `${n}`] : ["z"]), { kept: 10, problem: undefined }],
  ["no end", (n) => [String.fromCodePoint(n + 256), `${n}`], { kept: 1000, problem: expect.stringContaining("1000") }],
  [
    "a cursor that it then refuses",
    (n) => (n ? McpError.invalidParams("Bad cursor") : ["a", ""]),
    { kept: 1, problem: expect.stringContaining("Bad cursor") }
  ]
])("reads a list with %s", ([, pageAt, outcome]) =>
  Effect.map(read(pageAt), (got) => expect(got).toMatchObject(outcome))
)

it.effect("fails when the connection is lost between pages", () => {
  const lost = new ClientError({ reason: "Lost", message: "Gone" })
  return Effect.map(Effect.flip(read((n) => (n ? lost : ["a", "1"]))), (error) => expect(error).toBe(lost))
})
