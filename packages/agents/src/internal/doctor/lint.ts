/** What clients would refuse, drop or rename in a server's list of tools. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import type { Client } from "../../Clients.js"
import { type Finding, some, warning } from "./Finding.js"

const MAX_DEPTH = 32

const subschemas = (schema: unknown, depth = 0): ReadonlyArray<JsonObject> => {
  if (!isObject(schema) || depth > MAX_DEPTH) return []
  const named = ["properties", "$defs", "definitions"].flatMap((key) => Object.values(objectOrEmpty(schema[key])))
  const others = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"].flatMap(
    (key) => schema[key]
  )
  return [schema, ...[...named, ...others].flatMap((each) => subschemas(each, depth + 1))]
}

type Flaw = readonly [has: (name: string, schema: JsonObject) => boolean, what: string]

const FLAWS: ReadonlyArray<Flaw> = [
  [(name) => !/^[\w-]+$/.test(name), "a name with more than letters, digits, _ and -"],
  [(_, schema) => schema.type !== "object", 'an input schema whose type is not "object"'],
  [(_, schema) => ["anyOf", "oneOf", "allOf"].some((key) => key in schema), "a union at the root of the input schema"],
  [(_, schema) => subschemas(schema).some((each) => "$ref" in each), "a $ref in the input schema"],
  [
    (_, schema) => subschemas(schema).some((each) => [each.type].flat().includes("array") && !("items" in each)),
    'an array without "items" in the input schema'
  ],
  [
    (_, schema) => Object.keys(objectOrEmpty(schema.properties)).some((name) => !/^[\w.-]{1,64}$/.test(name)),
    "a parameter whose name is over 64 characters or has more than letters, digits, _, . and -"
  ]
]

const HIDE = 'Have the server change that, or hide the tool: with "exclude" in Signalbox\'s config, or in the client.'

/** `server` is the name by which the clients know what serves the tools. */
export const lintTools = (
  check: string,
  server: string,
  tools: ReadonlyArray<Mcp.Tool>,
  clients: ReadonlyArray<Client>
): ReadonlyArray<Finding> => [
  ...FLAWS.flatMap(([has, what]) => {
    const names = tools.filter((tool) => has(tool.name, objectOrEmpty(tool.inputSchema))).map(({ name }) => name)
    return names.length === 0 ? [] : [warning(check, `Some clients reject ${what}: ${some(names)}.`, HIDE)]
  }),
  ...clients.flatMap(({ name: client, toolName }) => {
    const names = tools
      .map(({ name }) => name)
      .filter((name) => toolName && toolName.of(server, name).length > toolName.max)
    const message = `With its prefix, over ${client}'s ${toolName?.max} characters, so cut or dropped: ${some(names)}.`
    return names.length === 0 ? [] : [warning(check, message, "Give the server a shorter name.")]
  })
]

export const lintCount = (count: number, { name, maxTools = Infinity }: Client): ReadonlyArray<Finding> => {
  const message = `${name} takes ${maxTools} tools, and these servers have ${count}, besides Signalbox's own.`
  const fix = 'Set "gateway": { "findTools": true }, choose tools with "include", or switch some off in the client.'
  return count > maxTools ? [warning("tools", message, fix)] : []
}
