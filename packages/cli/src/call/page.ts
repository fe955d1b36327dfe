/** A tool as a page of help. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { objectOrEmpty } from "@signalbox/shared/Json"
import type { Page } from "../Help.js"
import { typesOf } from "./arguments.js"

export const pageOf = ({ name, description = "", inputSchema }: Mcp.Tool): Page => ({
  path: ["call", name],
  description,
  arguments: Object.entries(objectOrEmpty(inputSchema.properties)).map(([parameter, value]) => {
    const schema = objectOrEmpty(value)
    return {
      label: `${parameter}=${typesOf(schema).join("|").toUpperCase() || "VALUE"}`,
      description: typeof schema.description === "string" ? schema.description : "",
      optional: ![inputSchema.required].flat().includes(parameter)
    }
  }),
  options: [],
  subcommands: []
})
