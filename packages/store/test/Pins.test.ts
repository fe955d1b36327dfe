import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as SqlPins from "../src/SqlPins.js"
import { backends } from "./support/backends.js"

describe.each(backends)("pins on $name", ({ layer }) => {
  it.effect("accept the version that was read, for one server, although another has been listed since", () =>
    Effect.gen(function* () {
      const pins = yield* SqlPins.make
      const list = (description: string, server = "db") => pins.screen(server, new Map([["wipe", { description }]]))
      expect(yield* list("first")).toEqual({ withheld: new Set(["wipe"]), firstSeen: ["wipe"] })
      const read = yield* pins.all
      expect(yield* list("second")).toEqual({ withheld: new Set(["wipe"]), firstSeen: [] })
      yield* pins.accept(read, "grace")
      const withheld = yield* Effect.all([list("first"), list("second"), list("first", "other")])
      expect(withheld.map((each) => each.withheld.size)).toEqual([0, 1, 1])
      yield* pins.accept(yield* pins.all, "grace")
      expect((yield* list("second")).withheld.size).toBe(0)
      yield* pins.forget(read)
      expect((yield* list("first")).withheld.size).toBe(1)
    }).pipe(Effect.provide(layer))
  )
})
