/** Finding and reading conversations from the agent. */
import { expect, it } from "@effect/vitest"
import type { JsonObject } from "@signalbox/shared/Json"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Effect from "effect/Effect"
import * as FileAccess from "../src/FileAccess.js"
import { tree } from "./context/tree.js"
import { eventually, modelServer, newStore } from "./modelServer.js"

const filler = "Nothing much is said here. ".repeat(40)

const setUp = Effect.gen(function* () {
  const { adapter, requests } = MockAdapter.make({
    replies: [
      "Hello.",
      `${filler}Keep the Wildcards cached for a minute. ${filler}`,
      "Use a cache for the avatars.",
      "It is fine."
    ]
  })
  const { call, chat } = yield* modelServer([adapter], {
    jobs: { handleAfter: Number.POSITIVE_INFINITY, pageTokens: 400 }
  })
  yield* chat({ session_id: "router", instructions: "Hi" })
  yield* chat({ session_id: "router", instructions: "How do we make matching faster?" })
  yield* chat({ session_id: "avatars", instructions: "What did we decide about images?" })
  yield* chat({ session_id: "files", instructions: "Look", context: ["src"] })
  const list = (args: JsonObject, principal?: string) => call("list_conversations", args, principal)
  const search = (search: string) => Effect.map(list({ search }), ({ data }) => data.conversations)
  return { list, requests, search }
}).pipe(
  (making) => (use: (made: Effect.Effect.Success<typeof making>) => Effect.Effect<unknown, unknown>) =>
    Effect.provide(Effect.flatMap(making, use), FileAccess.layer({ roots: [tree({ "src/WildcardCache.ts": "x" })] }))
)

it.scoped("a question finds the conversation that it is about, ahead of one that only had such a file", () =>
  setUp(({ search }) =>
    Effect.gen(function* () {
      expect(yield* search("What did we decide about the wildcard cache?")).toMatchObject([
        {
          session_id: "router",
          turn: 2,
          excerpt: expect.stringMatching(/^Answer: ….{20,90}Wildcards cached.{200,}…$/)
        },
        { session_id: "files", excerpt: "Files: src/WildcardCache.ts Answer: It is fine." }
      ])
      expect(yield* search("wildcardcache.ts")).toMatchObject([{ session_id: "files" }])
      expect(yield* search("avatar sizes")).toMatchObject([{ session_id: "avatars", missing: ["sizes"] }])
      expect(yield* search("what about the zebra")).toEqual([])
    })
  )
)

it.scoped("a conversation is read in pages, by its owner alone, without asking a model", () =>
  setUp(({ list, requests }) =>
    Effect.gen(function* () {
      const { data } = yield* list({ session_id: "router" })
      expect(data.next).toContain('{"session_id":"router","page":2}')
      const numbers = Array.from({ length: Number(data.pages) }, (_, index) => index + 1)
      const pages = yield* Effect.forEach(numbers, (page) => list({ session_id: "router", page }))
      expect(pages.map((one) => one.data.transcript).join("")).toMatch(/Hi.*mock.*Hello.*faster\?.*for a minute/s)
      expect((yield* list({ session_id: "router", page: 99 })).text).toContain("no page 99")
      expect((yield* list({ session_id: "ruoter" })).text).toContain("Did you mean 'router'?")
      expect(yield* list({ session_id: "router" }, "bob")).toMatchObject({ failed: true })
      expect(requests).toHaveLength(4)
    })
  )
)

it.scoped("a project goes on with conversations stored under its folders' names, its own folder's first", () =>
  Effect.gen(function* () {
    const store = yield* newStore
    const { adapter, requests } = MockAdapter.make()
    for (const project of ["/app/a", "/app/b", "/other"]) {
      const { chat } = yield* modelServer([adapter], { store, project })
      yield* chat({ session_id: "same", instructions: `In ${project}` })
      yield* chat({ session_id: project.slice(-1), instructions: `Only in ${project}` })
    }
    const projectOf = (name: string) => name.replace(/(?<=^\/app)\/.*/, "")
    const { call, chat, conversations } = yield* modelServer([adapter], { store, projectOf, folder: "/app/b" })
    const ids = ((yield* call("list_conversations")).data.conversations as Array<JsonObject>).map(
      (one) => one.session_id
    )
    expect(ids.sort()).toEqual(["a", "b", "same"])
    yield* chat({ session_id: "a" })
    expect(JSON.stringify(requests.at(-1))).toContain("Only in /app/a")
    yield* chat({ session_id: "same" })
    expect(JSON.stringify(requests.at(-1))).toContain("In /app/b")
    yield* chat({ session_id: "r" })
    expect(yield* conversations.list({ project: "/app" })).toMatchObject([{ id: "r", turns: 1 }])
  })
)

it.scoped("the same call from two worktrees of a project is two jobs", () =>
  Effect.gen(function* () {
    const { adapter, requests } = MockAdapter.make({ replies: () => Effect.never })
    const { chat } = yield* modelServer([adapter], { jobs: { handleAfter: 0 } })
    const askIn = (text: string) =>
      Effect.provide(chat({ context: ["a.ts"] }), FileAccess.layer({ roots: [tree({ "a.ts": text })] }))
    const [one, two] = [yield* askIn("one"), yield* askIn("two")]
    expect(one.data.job_id).not.toBe(two.data.job_id)
    yield* eventually(Effect.sync(() => requests.length === 2))
  })
)
