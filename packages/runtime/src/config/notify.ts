/** The config's `notify`. */
import * as Schema from "effect/Schema"
import { optional } from "./Fields.js"

const Strings = Schema.Record({ key: Schema.String, value: Schema.String })

const HttpUrl = Schema.String.pipe(
  Schema.filter((url) => (/^https?:\/\//i.test(url) && URL.canParse(url)) || "must begin with http:// or https://", {
    jsonSchema: {}
  })
)

const Notify = Schema.Struct({
  desktop: optional(Schema.Boolean, "Show a notification on this machine's desktop"),
  command: optional(
    Schema.Union(Schema.NonEmptyTrimmedString, Schema.NonEmptyArray(Schema.String)),
    "A program and its arguments. It gets JSON on stdin, and SIGNALBOX_TITLE, SIGNALBOX_MESSAGE and SIGNALBOX_LINK"
  ),
  env: optional(Strings, "More variables for the command, which inherits only a few"),
  webhook: optional(HttpUrl, "A URL to post to, such as a Slack webhook or an ntfy topic"),
  headers: optional(Strings, "More headers for the webhook"),
  args: optional(Schema.Boolean, "Include the start of the call's arguments, without known secrets. Default: false"),
  consoleUrl: optional(HttpUrl, "Where people open the console, for the link. Default: one that runs on this machine")
})

export type Notify = typeof Notify.Type

export const fields = {
  notify: optional(Schema.Union(Schema.Literal("desktop"), Notify), "Who hears of a pause, and of withheld tools")
}
