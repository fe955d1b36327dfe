/** The settings of a client, beside its entries' commands, that would keep its model from Signalbox's tools. */
import { isObject } from "@signalbox/shared/Json"
import type { Client } from "../Clients.js"
import type { Server } from "./discover.js"
import { type Edit, listAt, valueAt } from "./edit/Syntax.js"
import { roleOf } from "./entries.js"

export interface Obstacle {
  readonly problem: string
  /** What removes it, as an order. */
  readonly remedy: string
  /** Absent when the setting is somebody's choice, which `init` leaves alone. */
  readonly edit?: Edit
}

export interface Situation {
  /** The whole file. */
  readonly value: unknown
  /** The servers in it. */
  readonly servers: ReadonlyArray<Server>
  /** The names of Signalbox's own entries, which may be in another of the client's files. */
  readonly ownNames: ReadonlyArray<string>
}

const GRACE = "mcp_optional_startup_grace_ms"
/** Codex's own time-out for a server's start. The wait ends as soon as the servers are ready. */
const GRACE_MILLIS = 30_000
const LEAST_GRACE_MILLIS = 5000

/** By default Codex begins its first turn after a second, without the servers that are still starting. 0 has no limit. */
const shortGrace = ({ servers, value }: Situation): ReadonlyArray<Obstacle> => {
  const grace = valueAt(value, [GRACE])
  const isEnough = typeof grace === "number" && (grace === 0 || grace >= LEAST_GRACE_MILLIS)
  if (isEnough || servers.every(({ entry }) => roleOf(entry) === undefined)) return []
  return [
    {
      problem: "the first turn may begin before Signalbox has started, and lack its tools",
      remedy: `set ${GRACE} to ${GRACE_MILLIS}, so that the first turn waits for the servers`,
      ...(grace === undefined && { edit: { path: [GRACE], value: GRACE_MILLIS } })
    }
  ]
}

/** Our tools that are not read-only. They are named one by one, so that an upstream's tools are still asked about. */
const CONSULTING_TOOLS = ["chat", "consult_panel", "review", "get_result"]

const unapprovedTools = ({ entry, name, path }: Server): ReadonlyArray<Obstacle> => {
  const tools = entry.tools ?? {}
  if (roleOf(entry) !== "own" || entry.default_tools_approval_mode !== undefined || !isObject(tools)) return []
  const undecided = CONSULTING_TOOLS.filter((tool) => valueAt(tools, [tool, "approval_mode"]) === undefined)
  if (undecided.length === 0) return []
  const approved = undecided.map((tool) => [tool, { ...(tools[tool] as object), approval_mode: "approve" }])
  return [
    {
      problem: `'codex exec' refuses ${name}'s ${undecided.join(", ")}`,
      remedy: `let Codex call ${undecided.join(", ")} without asking, which 'codex exec' needs`,
      edit: { path, value: { ...entry, tools: { ...tools, ...Object.fromEntries(approved) } } }
    }
  ]
}

/** Gemini CLI starts a server only if each list of allowed ones has it. An empty list allows all. */
const notAllowed = ({ ownNames, value }: Situation): ReadonlyArray<Obstacle> => {
  const allowed = listAt(value, "mcp", "allowed")
  const missing = ownNames.filter((name) => !allowed.includes(name) && !listAt(value, "mcp", "excluded").includes(name))
  if (allowed.length === 0 || missing.length === 0) return []
  return [
    {
      problem: `"mcp.allowed" lacks ${missing.join(", ")}, so Gemini CLI does not start it`,
      remedy: `add ${missing.join(", ")} to "mcp.allowed", whose servers' tools Gemini CLI runs without asking`,
      edit: { path: ["mcp", "allowed"], value: [...missing, ...allowed] }
    }
  ]
}

const excluded = ({ ownNames, value }: Situation): ReadonlyArray<Obstacle> =>
  ownNames
    .filter((name) => listAt(value, "mcp", "excluded").includes(name))
    .map((name) => ({
      problem: `"mcp.excluded" has ${name}, so Gemini CLI does not start it`,
      remedy: `take ${name} out of that list`
    }))

export const obstaclesIn = (client: Client, situation: Situation): ReadonlyArray<Obstacle> => {
  if (client.id === "codex") return [...situation.servers.flatMap(unapprovedTools), ...shortGrace(situation)]
  if (client.id === "gemini") return [...notAllowed(situation), ...excluded(situation)]
  return []
}
