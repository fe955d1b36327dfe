/** The JSON Schema that gives editors completion and checks in a config file. */
import * as JSONSchema from "effect/JSONSchema"
import { Config } from "../Config.js"

/** Effect gives every `unknown` value the same `$id`, and validators refuse a schema that repeats one. */
const withoutIds = (schema: object): object =>
  JSON.parse(JSON.stringify(schema, (key, value) => (key === "$id" ? undefined : value)))

export const make = (): object => ({
  ...withoutIds(JSONSchema.make(Config)),
  title: "Signalbox config",
  // VS Code reads these two to accept the file as it is written.
  allowComments: true,
  allowTrailingCommas: true
})
