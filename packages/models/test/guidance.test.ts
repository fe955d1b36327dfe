/** What a caller is told so that it does not go wrong unawares. */
import { expect, it } from "@effect/vitest"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import * as FileAccess from "../src/FileAccess.js"
import { eventually, modelServer, newStore } from "./modelServer.js"

const mock = (...ids: Array<string>) =>
  MockAdapter.make({ models: ids.map((id) => MockAdapter.model(id)), replies: () => "Yes" }).adapter

it.scoped("a session_id that starts a conversation is noted, with the caller's own near ones", () =>
  Effect.gen(function* () {
    const store = yield* newStore
    const [here, there] = [
      yield* modelServer([mock("a")], { store }),
      yield* modelServer([mock("a")], { store, project: "/lib" })
    ]
    const noticesOf = (at: typeof here, session_id?: string, principal?: string) =>
      Effect.map(at.call("chat", { instructions: "Why?", session_id }, principal), ({ data }) => data.notices)
    const isNew = (id: string, hint = "") => [`'${id}' is a new conversation, with no earlier turns.${hint}`]
    expect(yield* noticesOf(here)).toBeUndefined()
    expect(yield* noticesOf(here, "race")).toEqual(isNew("race"))
    expect(yield* noticesOf(here, "race")).toBeUndefined()
    expect(yield* noticesOf(here, "rcae")).toEqual(isNew("rcae", " Did you mean 'race'?"))
    expect(yield* noticesOf(there, "race")).toEqual(
      isNew("race", " The project /app has one of that name, but this is /lib.")
    )
    expect(yield* noticesOf(there, "rcae", "bob")).toEqual(isNew("rcae"))
  })
)

it.scoped("a panel notes a new conversation only when the caller named it, and flags a dry run", () =>
  Effect.gen(function* () {
    const { call } = yield* modelServer([mock("a", "b")])
    const panel = (args: object) => call("consult_panel", { instructions: "Why?", models: ["a", "b"], ...args })
    expect((yield* panel({})).text).not.toContain("new conversation")
    expect((yield* panel({ session_id: "race" })).text).not.toContain("Did you mean")
    const { data, text } = yield* panel({ session_id: "rcae", dry_run: true })
    expect(text).toContain("Did you mean 'race'?")
    expect(data).toMatchObject({ dry_run: true, maxCost: expect.closeTo(0.32) })
  })
)

it.scoped.each([
  { principal: "local", remote: false, told: "attach files with 'context'" },
  { principal: "ann", remote: false, told: "this server reads none for you" },
  { principal: "ann", remote: true, told: "on the server, not on your machine" }
])("the instructions say to $principal: $told", ({ principal, remote, told }) =>
  Effect.gen(function* () {
    const { handler } = yield* modelServer([mock("a")])
    const { instructions } = yield* handler.describe({ principal, transport: "memory", capabilities: {} })
    expect(instructions).toContain(told)
  }).pipe(Effect.provide(FileAccess.layer({ roots: ["/app"], remote })))
)

it.scoped("a name without a tag means :latest", () =>
  Effect.gen(function* () {
    const { chat } = yield* modelServer([mock("other", "llama3.2:latest")])
    expect((yield* chat({ model: "llama3.2" })).data.model).toBe("llama3.2:latest")
  })
)

it.scoped("running turns are listed to their caller, and a queued one says what it waits for", () =>
  Effect.gen(function* () {
    const { adapter, requests } = MockAdapter.make({ replies: () => Effect.never })
    const { call, chat } = yield* modelServer([adapter], { jobs: { handleAfter: "3 seconds" } })
    yield* Effect.fork(chat({ session_id: "race" }))
    yield* eventually(Effect.sync(() => requests.length === 1))
    const queued = yield* Effect.fork(chat({ session_id: "race", instructions: "And then?" }))
    const running = (principal?: string) =>
      Effect.map(call("list_conversations", {}, principal), ({ data }) => data.running as Array<object>)
    yield* eventually(Effect.map(running(), (jobs) => jobs.length === 2))
    yield* TestClock.adjust("3 seconds")
    const { data, text } = yield* Fiber.join(queued)
    expect(text).toMatch(/Waiting for the conversation's previous turn.*get_result has the same/)
    expect((yield* running())[1]).toMatchObject({ session_id: "race", job_id: data.job_id })
    expect(yield* running("bob")).toEqual([])
  })
)
