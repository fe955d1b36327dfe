import { expect, it } from "@effect/vitest"
import { Effect, Layer, Schema } from "effect"
import { Client, Services, Tool, Toolbox } from "signalbox/core"
import { InMemory } from "signalbox/testing"

class OnLoan extends Schema.TaggedError<OnLoan>()("OnLoan", { until: Schema.Date }) {}

const borrow = Tool.make({
  name: "borrow_book",
  parameters: Schema.Struct({ title: Schema.String }),
  output: Schema.Struct({ due: Schema.Date }),
  failure: OnLoan,
  run: ({ title }) =>
    title === "Emma" ? new OnLoan({ until: new Date("2030-01-05") }) : Effect.succeed({ due: new Date("2030-02-01") })
})

const served = Layer.provide(InMemory.layer(), [Toolbox.layer({ tools: [borrow] }), Services.layerMemory])

it.effect("gives the tool's own output and failure", () =>
  Effect.gen(function* () {
    const library = Client.typed(yield* Client.Client, { borrow })
    const { due } = yield* library.borrow({ title: "Ulysses" })
    expect(due).toEqual(new Date("2030-02-01"))

    const back = yield* Effect.catchTag(library.borrow({ title: "Emma" }), "OnLoan", ({ until }) =>
      Effect.succeed(until)
    )
    expect(back).toEqual(new Date("2030-01-05"))
  }).pipe(Effect.provide(served))
)
