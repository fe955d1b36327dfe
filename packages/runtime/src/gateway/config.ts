import * as Schema from "effect/Schema"
import { optional, TimeSpan } from "../config/Fields.js"
import { Entry } from "./Entry.js"

const maxServers = 200

const Servers = Schema.Record({ key: Schema.String, value: Entry }).pipe(
  Schema.filter(
    (servers) => {
      const names = Object.keys(servers)
      if (names.length > maxServers) return `may hold ${maxServers} servers at most.`
      return names.every((name) => name.trim() !== "") || "has a server without a name."
    },
    { jsonSchema: { maxProperties: maxServers } }
  )
)

const Gateway = Schema.Struct({
  findTools: optional(Schema.Boolean, "List only find_tools and call_tool in place of the servers' tools"),
  listWait: optional(TimeSpan, "How long a list waits for a slow server before it goes out without it. Default: 4s")
})

export const fields = {
  mcpServers: optional(Servers, "The MCP servers to serve, by name, written as MCP clients write them"),
  gateway: optional(Gateway, "How the servers are joined")
}
