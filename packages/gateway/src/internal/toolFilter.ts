import { didYouMean } from "@signalbox/shared/Suggest"
import { fits } from "@signalbox/shared/wildcards"
import { prefixed } from "../Names.js"
import type { Upstream } from "../Upstream.js"

type Filter = Pick<Upstream, "name" | "include" | "exclude">

/** Users write either the server's own name for a tool, or the one that they see in their client. */
const selects = (server: string, pattern: string, tool: string): boolean =>
  fits(pattern, tool) || (pattern.includes("__") && fits(pattern, prefixed(server, tool)))

export const hasFilter = ({ include, exclude = [] }: Filter): boolean => include !== undefined || exclude.length > 0

export const isServed = ({ name, include, exclude = [] }: Filter, tool: string): boolean => {
  const matches = (pattern: string) => selects(name, pattern, tool)
  return (include?.some(matches) ?? true) && !exclude.some(matches)
}

/** A misspelt `exclude` leaves a tool open, so a pattern that matches nothing is worth a warning. */
export const idlePatterns = (filter: Filter, tools: ReadonlyArray<string>): ReadonlyArray<string> =>
  (["include", "exclude"] as const).flatMap((key) =>
    (filter[key] ?? [])
      .filter((pattern) => !tools.some((tool) => selects(filter.name, pattern, tool)))
      .map((pattern) => `'${pattern}' in "${key}" matches no tool.${didYouMean(pattern, tools)}`)
  )
