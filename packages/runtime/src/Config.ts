/** The config file's Schema, assembled from each feature's fields. */
import * as Schema from "effect/Schema"
import { optional } from "./config/Fields.js"
import * as context from "./context/config.js"
import * as gateway from "./gateway/config.js"
import * as interception from "./interception/config.js"
import * as models from "./models/config.js"
import * as serve from "./serve/config.js"
import * as store from "./store/config.js"
import * as tapes from "./tapes/config.js"
import * as team from "./team/config.js"

export const Config = Schema.Struct({
  $schema: optional(Schema.String, "The JSON Schema for editors, as written by `signalbox config schema`"),
  ...gateway.fields,
  ...context.fields,
  ...models.fields,
  ...interception.fields,
  ...store.fields,
  ...tapes.fields,
  ...team.fields,
  ...serve.fields
})

/** A decoded config: variables expanded, paths absolute. */
export type Config = typeof Config.Type

/** A config as it is written. */
export type Input = typeof Config.Encoded
