// What the clients ask for, the rules that it meets, and how each answer is judged.
import { isDeepStrictEqual } from "node:util"
import { model } from "./provider.mjs"
import { recordsResult } from "./records.mjs"

export const upstreams = ["old", "older", "new", "remote"]
const modernUpstreams = ["new", "remote"]

export const rules = [
  { name: "no-drop", when: "has(args.message) && args.message.matches('^drop')", action: "block", reason: "No drop" },
  { name: "stub", when: "has(args.stub)", action: "mock", result: { content: [{ type: "text", text: "stubbed" }] } },
  { name: "edit", when: "has(args.edit)", action: "modify", args: { message: "edited" } },
  { name: "never", when: "server == 'old' && tool == 'absent'", action: "block", phase: "response" },
  {
    name: "keys",
    when: "has(args.hides) || server == 'builtin'",
    action: "redact",
    phase: "response",
    patterns: ["key_[0-9]+"]
  },
  { name: "no-dropdb", when: "server == 'builtin' && args.commands.exists(c, 'dropdb' in c)", action: "block" }
]

const tool = (name, args, isRight, steps) => ({ method: "tools/call", name, args, isRight, steps })
const echoed = (name, args, steps) => tool(name, args, (text) => text === args.message, steps)
const refused = (words) => (text, answer) => Boolean(answer.error ?? answer.result.isError) && text.includes(words)

/** From 1.2 to 2 MB, which is enough to be read and written in turns. */
const records = (to, message, random) => {
  const hides = random.chance(0.5) || undefined
  const args = { message, count: 9000 + random.below(5000), isStructured: random.chance(0.5), hides }
  return tool(`${to}__records`, args, (_, { result }) => {
    const expected = recordsResult(args, hides && (() => "[redacted]"))
    return isDeepStrictEqual(
      result?.structuredContent ?? result?.content[0],
      expected.structuredContent ?? expected.content[0]
    )
  })
}

const review = (_to, _message, random) => {
  const token = `token${random.below(1e9)}x`
  return tool("review", { models: [model], instructions: token }, (_, { result }) => {
    const [{ path, line, status, title } = {}, ...more] = result?.structuredContent?.findings ?? []
    return isDeepStrictEqual([path, line, status, title, more], ["a.ts", 2, "shown", `answer to ${token}`, []])
  })
}

const makers = {
  records,
  review,
  echo: (to, message) => echoed(`${to}__echo`, { message }),
  large: (to, message, random) => echoed(`${to}__echo`, { message: message.repeat(random.below(20_000)) }),
  steps: (to, message) => echoed(`${to}__steps`, { message, count: 3, millis: 3 }, 3),
  flood: (to, message) => echoed(`${to}__steps`, { message, count: 40, millis: 0, padding: 30_000 }, 40),
  fail: (to, message) => tool(`${to}__fail`, { message }, refused(message)),
  blocked: (to, message) => tool(`${to}__echo`, { message: `drop ${message}` }, refused("No drop")),
  mocked: (to, message) => tool(`${to}__echo`, { message, stub: true }, (text) => text === "stubbed"),
  edited: (to, message) => tool(`${to}__echo`, { message, edit: true }, (text) => text === "edited"),
  unknown: (_, message) => tool("nothing", { message }, refused("nothing")),
  ask: (_, message, random) => echoed(`${random.pick(modernUpstreams)}__ask`, { message }),
  list: () => ({ method: "tools/list", isRight: (_, { result }) => result?.tools?.length > 0 })
}

const weights = {
  echo: 850,
  large: 1,
  steps: 40,
  fail: 20,
  blocked: 25,
  mocked: 25,
  edited: 25,
  unknown: 10,
  list: 4,
  records: 0.2,
  review: 0.2
}

export const makeCall = (random, kind = random.weighted(weights)) => ({
  kind,
  label: kind,
  ...makers[kind](random.pick(upstreams), `é ${random.below(1e9)}`, random)
})
