/** What the gateway says that it can do. */

import type { Caller } from "@signalbox/core/Call"
import type { Description } from "@signalbox/core/Handler"
import { unionOfCapabilities } from "@signalbox/core/HandlerMerge"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { McpError } from "@signalbox/protocol/McpError"
import { tasksExtension } from "@signalbox/protocol/Method"
import { isObject, type JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import { prefixed } from "../Names.js"
import { appsExtension } from "./apps.js"
import type { Directory } from "./Directory.js"
import type { Pool } from "./Pool.js"
import { withoutHandshakeTasks } from "./sharing.js"

/** A session learns these once, so they cover whatever a server that is late, or added later, may bring. */
const everything: Mcp.ServerCapabilities = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {}
}

/**
 * A failed `initialize` shows its message. A failed `server/discover` is taken for a server of an older revision, so a
 * client without a session is answered even while the server is down, and learns the cause from its next request.
 */
export const describeProxied = ({ catalogue }: Pool, caller: Caller): Effect.Effect<Description, McpError> =>
  catalogue.describe(caller).pipe(
    Effect.catchIf(
      () => caller.peer === undefined,
      () => Effect.succeed<Description>(catalogue.lastDescribed(caller) ?? { capabilities: everything })
    ),
    Effect.map((said) => ({ ...said, capabilities: withoutHandshakeTasks(said.capabilities) }))
  )

/** Extensions that need no method of their own but those of tasks. Others could not be routed. */
const routable: ReadonlySet<string> = new Set([tasksExtension, appsExtension])

const extensionsOf = ({ capabilities }: Description): JsonObject => {
  const kept = Object.entries(capabilities.extensions ?? {}).filter(
    ([name, settings]) => routable.has(name) && isObject(settings)
  )
  return kept.length === 0 ? {} : { extensions: Object.fromEntries(kept) }
}

const heading = ({ upstream: { name, prefix } }: Pool): string =>
  prefix === false ? `# Server '${name}'` : `# Server '${name}', whose tools are named like ${prefixed(name, "tool")}`

const searchAdvice = ({ pools }: Directory): string =>
  `More tools, from ${pools.map(({ upstream }) => upstream.name).join(", ")}, are not listed. ` +
  "Search them with find_tools, then run one with call_tool."

/** `searches` says that the tools are behind `find_tools`. */
export const describeAll = (directory: Directory, caller: Caller, searches: boolean): Effect.Effect<Description> => {
  if (directory.pools.length === 0) return Effect.succeed({ capabilities: { tools: { listChanged: true } } })
  // The other half of the patience is left for the first list.
  const describe = (pool: Pool) =>
    Effect.map(pool.catalogue.describeWithin(directory.patienceMillis / 2, caller), (said) =>
      said === undefined ? [] : [{ pool, said }]
    )
  return Effect.map(Effect.forEach(directory.pools, describe, { concurrency: "unbounded" }), (answers) => {
    const all = answers.flat()
    const notes = all.flatMap(({ pool, said }) =>
      said.instructions && typeof said.instructions === "string" ? `${heading(pool)}\n\n${said.instructions}` : []
    )
    return {
      capabilities: all.map(({ said }) => extensionsOf(said)).reduce(unionOfCapabilities, everything),
      instructions: [...(searches ? [searchAdvice(directory)] : []), ...notes].join("\n\n") || undefined
    }
  })
}
