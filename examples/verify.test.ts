import { fileURLToPath } from "node:url"
import { expect, it } from "@effect/vitest"
import { Effect, Layer, Schema } from "effect"
import { Client, Services, Tape, Tool, Toolbox } from "signalbox/core"
import { TapeFile } from "signalbox/node"
import { InMemory } from "signalbox/testing"

const tape = TapeFile.read(fileURLToPath(new URL("tapes/weather.jsonl", import.meta.url)))

const forecast = Tool.make({
  name: "forecast",
  annotations: { readOnlyHint: true },
  parameters: Schema.Struct({ city: Schema.String }),
  run: ({ city }) => Effect.succeed(city === "Oslo" ? "Snow" : "Sun")
})

const served = Layer.provide(InMemory.layer(), [Toolbox.layer({ tools: [forecast] }), Services.layerMemory])

it.effect("still answers as it did on the tape", () =>
  Effect.gen(function* () {
    const report = yield* Tape.verify(tape, yield* Client.Client)
    expect(report.differs.flatMap(({ details }) => details)).toEqual([])
    expect(report.passed).toBe(true)
  }).pipe(Effect.provide(served))
)
