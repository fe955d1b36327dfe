/** How the API refuses. Each message says what to do, and the page shows it as it is. */
import * as HttpApiSchema from "@effect/platform/HttpApiSchema"
import * as Schema from "effect/Schema"

const fields = { message: Schema.String }
const status = <A>(code: number) => HttpApiSchema.annotations<A>({ status: code })

export class Invalid extends Schema.TaggedError<Invalid>()("Invalid", fields, status(400)) {}
export class Unauthorized extends Schema.TaggedError<Unauthorized>()("Unauthorized", fields, status(401)) {}
export class Forbidden extends Schema.TaggedError<Forbidden>()("Forbidden", fields, status(403)) {}
/** Also the answer for what exists but belongs to somebody whom the caller may not see. */
export class NotFound extends Schema.TaggedError<NotFound>()("NotFound", fields, status(404)) {}
export class TooLarge extends Schema.TaggedError<TooLarge>()("TooLarge", fields, status(413)) {}
export class Unavailable extends Schema.TaggedError<Unavailable>()("Unavailable", fields, status(503)) {}
