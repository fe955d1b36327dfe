import { fileURLToPath } from "node:url"
import { expect, it } from "@effect/vitest"
import { Effect, Layer, Schema } from "effect"
import { Client, Replay, Services } from "signalbox/core"
import { TapeFile } from "signalbox/node"
import { InMemory } from "signalbox/testing"

const tape = TapeFile.read(fileURLToPath(new URL("tapes/weather.jsonl", import.meta.url)))
const replayed = Layer.provideMerge(InMemory.layer(), Layer.merge(Replay.layer(tape), Services.layerMemory))

/** The code under test. */
const sunny = (cities: ReadonlyArray<string>) =>
  Effect.flatMap(Client.Client, (client) => {
    const forecast = (city: string) => client.callToolAs(Schema.String, "forecast", { city })
    return Effect.filter(cities, (city) => Effect.map(forecast(city), (sky) => sky === "Sun"))
  })

it.effect("finds the sun with no weather server", () =>
  Effect.gen(function* () {
    expect(yield* sunny(["Lima", "Oslo"])).toEqual(["Lima"])
    expect(yield* (yield* Replay.Replay).misses).toEqual([])
  }).pipe(Effect.provide(replayed))
)
