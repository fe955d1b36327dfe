/** The config's `roots` and `files`. */
import * as Schema from "effect/Schema"
import { optional, Path } from "./Fields.js"

const Pattern = Schema.String.pipe(
  Schema.filter((pattern) => {
    if (pattern.trim() === "" || /^#|\n/.test(pattern)) return "must be one pattern, as on a line of .gitignore"
    if (/(^|\/)\.\.(\/|$)/.test(pattern)) return "cannot hold '..'. Write the path from a root, or in full"
    // Either would match nothing, and a restriction must never fail without a word.
    if (/\{.*,.*\}/.test(pattern)) return "cannot hold {a,b}. List each pattern by itself"
    return process.platform === "win32" || !/\\[\w*]/.test(pattern) || "must separate folders with '/'"
  })
)

const Restriction = Schema.Struct({
  paths: Schema.NonEmptyArray(Pattern).annotations({
    description: "Patterns as in .gitignore, relative to each root or absolute"
  }),
  only: Schema.Array(Schema.NonEmptyString).annotations({
    description: "The providers or endpoints that may see these paths. An empty list keeps them from all"
  })
})

const Files = Schema.Struct({
  allowSecrets: optional(Schema.Array(Pattern), "Patterns of files to send although they look secret"),
  restrict: optional(Schema.Array(Restriction), "Paths that only some providers may see")
})

export const fields = {
  roots: optional(
    Schema.Array(Path),
    "The folders that file context may be read from. Default: a local client's own roots, or else the working directory, for local callers only"
  ),
  files: optional(Files, "Which files may go to which models")
}
