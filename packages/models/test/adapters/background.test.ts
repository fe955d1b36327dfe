import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { ResponseCreateParamsNonStreaming, ResponseFunctionToolCall } from "openai/resources/responses/responses"
import { expect, it, vi } from "vitest"
import type { Background } from "../../src/Adapter.js"
import { skippingWaits } from "./clock.js"
import { type Call, everyProviderAt, generate, weather } from "./harness.js"
import { completed, outputMessage } from "./replies.js"
import { json, sse, useStub } from "./stub.js"

const stub = useStub()
const ask = (call: Call) => generate(everyProviderAt(stub.url), "openai", { params: { background: true }, ...call })
const response = (status: string, more: object = {}) => json({ id: "resp_1", object: "response", status, ...more })
const done = response("completed", { output: [outputMessage("At last")] })
const requests = () => stub.seen.map(({ method, path }) => `${method} ${path}`)
const job = (more: Partial<Background> = {}): Background & { readonly ids: Array<string> } => {
  const ids: Array<string> = []
  return { ids, resume: undefined, started: (id) => Effect.sync(() => void ids.push(id)), ...more }
}
const POST = "POST /v1/responses"
const GET = "GET /v1/responses/resp_1"

it("is sent once, named to the job, and polled through any number of passing faults", async () => {
  const outage = Array.from({ length: 5 }, () => json({}, 503))
  stub.script(response("queued"), response("in_progress"), ...outage, (socket) => socket.destroy(), done)
  const background = job()
  const progress: Array<string> = []
  const { value } = await skippingWaits(ask({ background, progress }), 5000)
  expect(value.text).toBe("At last")
  expect(background.ids).toEqual(["resp_1"])
  expect(progress).toContain("Working in the background")
  expect(requests()).toEqual([POST, ...Array(8).fill(GET)])
  expect(stub.seen[0]?.body).toMatchObject({
    background: true,
    store: true,
    stream: false
  } satisfies ResponseCreateParamsNonStreaming)
})

it.each([
  [{}, undefined],
  [{ reasoning_effort: "high" }, undefined],
  [{ reasoning_effort: "xhigh" }, true],
  [{ pro_mode: true }, true],
  [{ reasoning_effort: "max", background: false }, undefined]
])("with %j has background %s", async (params, background) => {
  stub.script(background ? done : sse(completed([outputMessage("Now")])))
  await Effect.runPromise(ask({ params }))
  expect(stub.seen[0]?.body.background).toBe(background)
  expect(stub.seen[0]?.body.store).toBe(background === true)
})

it("resumes without sending the question again", async () => {
  stub.script(response("in_progress"), done)
  const { value } = await skippingWaits(ask({ background: job({ resume: "resp_1" }) }), 5000)
  expect(value.text).toBe("At last")
  expect(requests()).toEqual([GET, GET])
})

it("builds on what OpenAI has stored, after a resumed response", async () => {
  const call = (call_id: string): ResponseFunctionToolCall => ({
    type: "function_call",
    call_id,
    name: "wx",
    arguments: "{}"
  })
  const run = vi.fn(() => Effect.succeed("ran"))
  stub.script(
    response("completed", { output: [call("a")] }),
    response("completed", { id: "resp_2", output: [call("b")] }),
    done
  )
  await Effect.runPromise(ask({ background: job({ resume: "resp_1" }), tools: [{ ...weather, run }] }))
  expect(run).toHaveBeenCalledTimes(2)
  expect(stub.seen[2]?.body).toMatchObject({
    previous_response_id: "resp_1",
    instructions: "Be brief.",
    input: [
      { type: "function_call_output", call_id: "a", output: "ran" },
      call("b"),
      { type: "function_call_output", call_id: "b", output: "ran" }
    ]
  } satisfies ResponseCreateParamsNonStreaming)
})

it.each([
  ["failed", response("failed", { error: { code: "server_error", message: "Broke" } }), "Broke"],
  ["was cancelled", response("cancelled"), "cancelled at the provider"],
  ["is gone", json({ error: { message: "No such response" } }, 404), "No such response"]
])("says so when the response %s", async (_, answer, message) => {
  stub.script(answer)
  const error = await Effect.runPromise(Effect.flip(ask({ background: job({ resume: "resp_1" }) })))
  expect(error.message).toContain(message)
  expect(requests()).toEqual([GET])
})

it.each([
  ["is cancelled at OpenAI when the call is", false, 1],
  ["is left running when only the process stops", true, 0]
])("%s", async (_, leaving, cancels) => {
  stub.script(response("in_progress"))
  const fiber = Effect.runFork(ask({ background: job({ leaving: () => leaving }) }))
  await vi.waitUntil(() => stub.seen.length >= 2, 60_000)
  await Effect.runPromise(Fiber.interrupt(fiber))
  expect(requests().filter((request) => request === "POST /v1/responses/resp_1/cancel")).toHaveLength(cancels)
})
