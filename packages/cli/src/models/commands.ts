import * as Command from "@effect/cli/Command"
import { today } from "@signalbox/models/Accounting"
import { ListModels } from "@signalbox/models/Reports"
import { layerCatalogue } from "@signalbox/runtime/Models"
import * as Effect from "effect/Effect"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"

const statusOf = (row: ListModels.ModelRow, day: string): string => {
  const isGone = ListModels.isShutDown(row, day)
  const readiness = isGone ? [] : [row.available ? "ready" : "not configured"]
  return [
    ...(row.default ? ["default"] : readiness),
    ...(row.shutdown === undefined ? [] : [`${isGone ? "shut down on" : "shutdown"} ${row.shutdown}`])
  ].join(", ")
}

export const models = Command.make("models", { ...Flags.source, json: Flags.json }, (flags) =>
  Effect.gen(function* () {
    const { models, providers } = yield* ListModels.rows
    const day = yield* today
    yield* Output.list(models, {
      json: flags.json,
      empty: "There are no models.",
      columns: {
        model: (row) => row.id,
        provider: (row) => row.provider,
        context: (row) => ListModels.tokens(row.contextWindow),
        "$/M in/out": (row) => row.price && `${row.price.input}/${row.price.output}`,
        status: (row) => statusOf(row, day),
        tool: (row) => row.tool
      }
    })
    yield* Effect.forEach(ListModels.remarks(providers), Output.note)
  }).pipe(Effect.provide(layerCatalogue), Flags.withSettings(flags, ["models"]))
).pipe(Command.withDescription("List the models, their limits and prices, and how to enable each provider"))
