/** The config file's Schema. */

import { Auth } from "@signalbox/auth/Options"
import * as JSONSchema from "effect/JSONSchema"
import * as Schema from "effect/Schema"
import { Basics } from "./config/Basics.js"
import { optional } from "./config/Fields.js"
import * as models from "./config/models.js"

const { $schema, mcpServers, gateway, roots, files, metrics, limits, allowedHosts, allowedOrigins, ...rest } =
  Basics.fields

/** The keys are in the order of their documentation. */
export const Config = Schema.Struct({
  ...{ $schema, mcpServers, gateway, roots, files },
  ...models.fields,
  ...rest,
  auth: optional(Auth, "Makes HTTP and WebSocket callers sign in. It is needed to listen beyond loopback"),
  ...{ metrics, limits, allowedHosts, allowedOrigins }
})

/** A decoded config: variables expanded, paths absolute. */
export type Config = typeof Config.Type

/** A config as it is written. */
export type Input = typeof Config.Encoded

/** Effect gives every `unknown` value the same `$id`, and validators refuse a schema that repeats one. */
const withoutIds = (schema: object): object =>
  JSON.parse(JSON.stringify(schema, (key, value) => (key === "$id" ? undefined : value)))

/** The JSON Schema that gives editors completion and checks in a config file. */
export const jsonSchema = (): object => ({
  ...withoutIds(JSONSchema.make(Config)),
  title: "Signalbox config",
  // VS Code reads these two to accept the file as it is written.
  allowComments: true,
  allowTrailingCommas: true
})
