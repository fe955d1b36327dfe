/** The JSON Schema that gives editors completion and checks in a config file. */
import * as JSONSchema from "effect/JSONSchema"
import { Config } from "../Config.js"

export const make = (): object => ({
  ...JSONSchema.make(Config),
  title: "Signalbox config",
  // VS Code reads these two to accept the file as it is written.
  allowComments: true,
  allowTrailingCommas: true
})
