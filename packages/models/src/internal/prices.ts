import * as Effect from "effect/Effect"
import { today } from "../Accounting.js"
import type { Model } from "../Catalogue.js"

/** The model with the price that holds on this day. */
export const pricedOn = (day: string, model: Model): Model => {
  const due = model.blueprint.priceChanges?.filter(({ from }) => from <= day) ?? []
  const latest = due.sort((a, b) => a.from.localeCompare(b.from)).at(-1)
  if (latest === undefined) return model
  const { from: _, ...price } = latest
  return { ...model, blueprint: { ...model.blueprint, price } }
}

export const pricedToday = (model: Model): Effect.Effect<Model> => Effect.map(today, (day) => pricedOn(day, model))
