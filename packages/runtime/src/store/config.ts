import * as Schema from "effect/Schema"
import { optional } from "../config/Fields.js"

const HINT = 'must be a PostgreSQL URL, such as "postgres://user:password@host/database". Leave it out to use SQLite'

const PostgresUrl = Schema.String.annotations({ message: () => HINT }).pipe(
  Schema.pattern(/^postgres(ql)?:\/\//, { message: () => HINT })
)

export const fields = {
  store: optional(
    PostgresUrl,
    "The URL of a PostgreSQL database, which several machines can share. Default: SQLite in SIGNALBOX_HOME"
  )
}
