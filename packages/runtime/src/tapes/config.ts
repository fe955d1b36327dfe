import * as Schema from "effect/Schema"
import { optional, PositiveInt, TimeSpan } from "../config/Fields.js"

const Bounds = Schema.Struct({
  keep: optional(TimeSpan, 'How long an entry is kept. Default: "7d"'),
  maxBytes: optional(PositiveInt, "The size past which the oldest entries go. Default: 268435456 (256 MiB)")
})

export const fields = {
  history: optional(
    Schema.Union(Schema.Boolean, Bounds),
    "Keep recent traffic in the store, with secrets taken out. Default: true"
  )
}
