/** Keeps out of a server's list the tools that no person has accepted as they are now. */
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Pins } from "../Gateway.js"
import { type PublishedList, some } from "./PublishedList.js"

/** What a model reads of a tool, and what rules do. */
const pinnedPart = ({ title, description, inputSchema, outputSchema, annotations }: JsonObject): JsonObject => ({
  title,
  description,
  inputSchema,
  outputSchema,
  annotations
})

const without = (list: PublishedList, own: ReadonlySet<string>, why: string): PublishedList => {
  if (own.size === 0) return list
  const all = [...list.entries]
  const entries = new Map(all.filter(([, entry]) => !own.has(entry.own)))
  const names = new Set(all.flatMap(([name]) => (entries.has(name) ? [] : [name])))
  return {
    page: { ...list.page, tools: Array.from(entries.values(), ({ item }) => item) },
    entries,
    problems: [`${some([...own])} ${own.size === 1 ? "is" : "are"} withheld ${why}`, ...list.problems],
    withheld: { names, why }
  }
}

/** If the pins cannot be read, every tool is withheld. */
export const withholdUnaccepted = (pins: Pins, server: string, list: PublishedList): Effect.Effect<PublishedList> => {
  const tools = new Map(Array.from(list.entries.values(), ({ own, item }) => [own, pinnedPart(item)]))
  return Effect.matchEffect(pins.withheld(server, tools), {
    onSuccess: (own) =>
      Effect.succeed(
        without(list, own, `as new or changed, until a person has reviewed that with \`${pins.command}\`.`)
      ),
    onFailure: ({ message }) =>
      Effect.as(
        Effect.logWarning(message),
        without(list, new Set(tools.keys()), "while the store cannot say which tools were accepted.")
      )
  })
}
