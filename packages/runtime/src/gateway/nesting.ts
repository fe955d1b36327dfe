/** A client's config usually lists Signalbox itself. Served as our own, it would have us start ourselves without end. */
import type { Upstream } from "@signalbox/gateway/Upstream"

/** What each Signalbox above this process serves, one on a line. */
const variable = "SIGNALBOX_PARENTS"

const parents = (): ReadonlyArray<string> => process.env[variable]?.split("\n") ?? []

export const isServedAbove = (source: string): boolean => parents().includes(source)

/** Tells a child that may be Signalbox what is being served already. Others get no variable that they did not ask for. */
export const withLineage = (upstream: Upstream, source: string): Upstream => {
  const { target } = upstream
  if (
    !("command" in target) ||
    !/signalbox(\.\w+)?["']?\s+serve\b/i.test([target.command, ...(target.args ?? [])].join(" "))
  ) {
    return upstream
  }
  return { ...upstream, target: { ...target, env: { ...target.env, [variable]: [...parents(), source].join("\n") } } }
}
