import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as fc from "effect/FastCheck"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { describe, expect, it } from "vitest"
import * as Anthropic from "../../src/adapters/anthropic/reader.js"
import { assemble, MAX_STREAM_BYTES, split } from "../../src/adapters/common/events.js"
import * as OpenAi from "../../src/adapters/common/responses/reader.js"
import * as Google from "../../src/adapters/google/reader.js"
import * as Compatible from "../../src/adapters/openai-compatible/reader.js"
import { AssistantMessage } from "../../src/Message.js"
import { Usage } from "../../src/Usage.js"
import { block, candidate, chunk, completed, outputMessage, plain, stop } from "./replies.js"
import { frames } from "./stub.js"

const runs = { seed: 20_261_225, numRuns: 150 }
const encoder = new TextEncoder()
const pieces = fc.array(fc.fullUnicodeString(), { maxLength: 8 })
const sizes = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 })

const chunked = (text: string, lengths: ReadonlyArray<number>): ReadonlyArray<Uint8Array> => {
  const bytes = encoder.encode(text)
  const chunks: Array<Uint8Array> = []
  for (let at = 0; at < bytes.length; at += chunks.at(-1)?.length ?? 1) {
    chunks.push(bytes.subarray(at, at + (lengths[chunks.length % lengths.length] ?? 1)))
  }
  return chunks
}

const noise = fc.constantFrom(
  "",
  ": comment\n\n",
  "data: ping\n\n",
  "data:\n\n",
  "data: [1]\n\n",
  "nonsense\n\n",
  'event: new\ndata: {"type":"new"}\n\n'
)

const withDamagedMembers = (value: unknown): fc.Arbitrary<unknown> => {
  if (Array.isArray(value)) return fc.tuple(...value.map(damaged))
  if (typeof value !== "object" || value === null) return fc.constant(value)
  return fc.record(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, damaged(item)])))
}

/** The same JSON, with some of its values replaced by any other. */
const damaged = (value: unknown): fc.Arbitrary<unknown> =>
  fc.oneof(
    { arbitrary: withDamagedMembers(value), weight: 12 },
    { arbitrary: fc.jsonValue({ maxDepth: 1 }), weight: 1 }
  )

const call = { name: "wx", arguments: "{}" }
const formats = [
  {
    name: "Responses",
    ...OpenAi,
    plain: plain.openai,
    rich: [
      completed([outputMessage("a"), { type: "function_call", call_id: "a", ...call }], { usage: { input_tokens: 1 } })
    ]
  },
  {
    name: "Gemini",
    ...Google,
    plain: plain.google,
    rich: [
      { usageMetadata: { promptTokenCount: 1 } },
      candidate([{ text: "a" }, { functionCall: { name: "wx", args: {} } }], "STOP")
    ]
  },
  {
    name: "Anthropic",
    ...Anthropic,
    plain: plain.anthropic,
    rich: [
      ...block(1, { type: "tool_use", id: "a", name: "wx" }, { type: "input_json_delta", partial_json: "{}" }),
      ...stop("tool_use", { output_tokens: 1 })
    ]
  },
  {
    name: "chat completions",
    ...Compatible,
    plain: plain.local,
    rich: [
      { usage: { prompt_tokens: 1 } },
      chunk({ tool_calls: [{ index: 0, function: call }], reasoning_details: [{ type: "reasoning.text" }] }, "stop")
    ]
  }
]

describe.each(formats)("a $name stream", ({ makeReader, plain, rich }) => {
  const read = (chunks: Iterable<Uint8Array>) =>
    Effect.runSync(
      Effect.either(
        assemble(split(Stream.fromIterable(chunks)), makeReader({ provider: "p", model: "m" }), () => Effect.void)
      )
    )

  it("reads the same however it is chunked, whatever its line ends, and through noise", () => {
    const framing = fc.record({
      lineEnd: fc.constantFrom("\n", "\r\n"),
      bom: fc.constantFrom("", "\ufeff"),
      between: fc.array(noise)
    })
    fc.assert(
      fc.property(pieces, sizes, framing, (texts, lengths, { lineEnd, bom, between }) => {
        const body = plain(texts).map((event, at) => (between[at] ?? "") + frames([event]))
        const step = Either.getOrThrow(read(chunked(bom + body.join("").replaceAll("\n", lineEnd), lengths)))
        expect(step).toMatchObject({ message: { text: texts.join("") }, stopReason: "stop" })
      }),
      runs
    )
  })

  it("is a lost connection wherever it is cut", () => {
    fc.assert(
      fc.property(pieces, fc.nat(), (texts, at) => {
        const bytes = encoder.encode(frames(plain(texts)))
        expect(read([bytes.subarray(0, at % bytes.length)])).toMatchObject({ left: { reason: "Network" } })
      }),
      runs
    )
  })

  it("gives a well-formed reply or a fault, never a crash, for damaged events", () => {
    const events = [...plain(["a"]).slice(0, -1), ...rich]
    const outcomes = new Set<string>()
    fc.assert(
      fc.property(fc.tuple(...events.map(damaged)), (sent) => {
        const outcome = read([encoder.encode(frames(sent))])
        outcomes.add(outcome._tag)
        if (Either.isLeft(outcome)) return outcome.left._tag === "Fault"
        return Schema.is(AssistantMessage)(outcome.right.message) && Schema.is(Usage)(outcome.right.usage)
      }),
      { ...runs, numRuns: 400 }
    )
    expect(outcomes).toEqual(new Set(["Left", "Right"]))
  })
})

it("stops reading a stream that never ends", async () => {
  const comment = encoder.encode(`:${"x".repeat(2 ** 20)}\n`)
  const fault = await Effect.runPromise(Effect.flip(Stream.runDrain(split(Stream.repeatValue(comment)))))
  expect(fault.detail).toBe(`the stream is larger than ${MAX_STREAM_BYTES / 2 ** 20} MiB`)
})
