import { CustomModel } from "@signalbox/models/CustomModel"
import * as Schema from "effect/Schema"
import { optional, PositiveInt, TimeSpan } from "../config/Fields.js"
import { endpoints } from "./endpoints.js"

const Models = Schema.Struct({
  default: optional(
    Schema.NonEmptyString,
    "The model of chat when none is named. Default: that of the first configured provider"
  ),
  tools: optional(
    Schema.Union(Schema.Array(Schema.NonEmptyString), Schema.Literal("all")),
    'The models that get their own chat_with_* tool, or "all". Default: one of each configured provider'
  ),
  custom: optional(
    Schema.Record({ key: Schema.String, value: CustomModel }),
    "Models that are newer than the catalogue, and corrections to it, by id"
  ),
  endpoints,
  project: optional(
    Schema.NonEmptyString,
    "The name that conversations are kept under. Default: the working directory"
  ),
  keepConversations: optional(TimeSpan, 'How long a conversation is kept after its last turn. Default: "180d"'),
  maxToolRounds: optional(PositiveInt, "Rounds of tool calls in one consultation. Default: 20"),
  maxParallelTools: optional(PositiveInt, "Tool calls of one consultation that run at once. Default: 8")
})

export const fields = { models: optional(Models, "Which models agents can consult, and how") }
