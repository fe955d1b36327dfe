import { expect, it } from "@effect/vitest"
import { Effect, Layer, Schema } from "effect"
import { Client, Interceptor, Tool, Toolbox } from "signalbox/core"
import { InMemory, Mock } from "signalbox/testing"

const pay = Tool.make({
  name: "pay",
  parameters: Schema.Struct({ amount: Schema.Number }),
  run: ({ amount }) => Effect.succeed(`Paid ${amount}`)
})

const bigPayments: Interceptor.Interceptor = {
  name: "big-payments",
  intercept: ({ phase, args }) => (phase === "request" && Number(args.amount) > 100 ? Interceptor.Pause() : undefined)
}

it.effect("lets a person lower a big payment", () => {
  const person = Mock.pauseController(() => ({ _tag: "Resume", args: { amount: 100 } }))
  const services = Mock.services(Mock.interceptorChain([bigPayments]), person)

  return Effect.gen(function* () {
    const client = yield* Client.Client
    expect(yield* client.callToolAs(Schema.String, "pay", { amount: 5 })).toBe("Paid 5")
    expect(yield* client.callToolAs(Schema.String, "pay", { amount: 900 })).toContain("Paid 100")
    expect(person.seen).toMatchObject([{ rule: "big-payments", args: { amount: 900 } }])
  }).pipe(Effect.provide(Layer.provide(InMemory.layer(), [Toolbox.layer({ tools: [pay] }), services])))
})
