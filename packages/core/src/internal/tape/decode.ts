import { isDeeperThan, isObject, type JsonObject, tryParseJson } from "@signalbox/shared/Json"
import * as Data from "effect/Data"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { localPrincipal } from "../../Call.js"
import { anyObject, Decision, Direction, Kind, Origin, Outcome, Transport } from "../../RecordSchemas.js"
import type { Entry } from "../../TapeRecorder.js"
import { outcomeOf } from "../pipeline/Message.js"
import { version } from "./encode.js"

/** A tape cannot be read or written. The message names the cause and the fix. */
export class TapeError extends Data.TaggedError("TapeError")<{ readonly message: string }> {}

/** A line of a tape. A `Gap` stands for entries that the recorder could not write, and `Torn` for half a last line. */
export type Line =
  | { readonly _tag: "Header"; readonly root: string | undefined }
  | { readonly _tag: "Entry"; readonly entry: Entry }
  | { readonly _tag: "Gap"; readonly lost: number }
  | { readonly _tag: "Torn"; readonly line: number }

const maxDepth = 300

const { optional, Struct } = Schema
const text = optional(Schema.String)
const AnyObject = anyObject()
const answer = {
  result: optional(AnyObject),
  error: optional(Struct({ code: Schema.Number, message: Schema.String, data: optional(Schema.Unknown) }))
}

const Written = Struct({
  method: Schema.String,
  tool: text,
  server: text,
  params: optional(AnyObject),
  ...answer,
  outcome: optional(Outcome),
  kind: optional(Kind),
  direction: optional(Direction),
  origin: optional(Origin),
  principal: text,
  readOnly: optional(Schema.Boolean),
  decisions: optional(Schema.Array(Decision)),
  modifiedParams: optional(AnyObject),
  originalAnswer: optional(Struct(answer)),
  fingerprints: optional(Schema.Array(Schema.String)),
  id: text,
  parent: text,
  run: optional(
    Struct({
      at: optional(Schema.Date),
      ms: optional(Schema.Finite),
      client: text,
      transport: optional(Transport),
      session: text
    })
  )
})

const decodeWritten = ParseResult.decodeUnknownEither(Written)

const toEntry = ({ run, params = {}, ...written }: typeof Written.Type, line: number): Entry => ({
  id: written.id ?? `line ${line}`,
  parent: written.parent,
  kind: written.kind ?? "call",
  frame: line,
  at: run?.at?.getTime() ?? 0,
  durationMs: run?.ms ?? 0,
  direction: written.direction ?? "client-to-server",
  principal: written.principal ?? localPrincipal,
  session: run?.session,
  transport: run?.transport ?? "memory",
  client: run?.client,
  origin: written.origin ?? "client",
  method: written.method,
  server: written.server,
  tool: written.tool ?? (written.method === "tools/call" && typeof params.name === "string" ? params.name : undefined),
  readOnly: written.readOnly ?? false,
  params,
  modifiedParams: written.modifiedParams,
  result: written.result,
  error: written.error,
  originalAnswer: written.originalAnswer,
  outcome: written.outcome ?? outcomeOf(written),
  decisions: written.decisions ?? [],
  fingerprints: written.fingerprints
})

const notATape = 'is not a tape: it does not begin with {"signalbox":"tape",…}. Make one with --record or tape export.'

/** Reads a tape's lines in order. `name` is what errors call the tape. */
export class Decoder {
  private line = 0
  private hasHeader = false

  constructor(private readonly name: string) {}

  /** `undefined` for a blank line or a comment. `isWhole` is false for a last line that has no line end. */
  next(raw: string, isWhole = true): Either.Either<Line | undefined, TapeError> {
    this.line++
    const source = raw.trim()
    if (source === "" || source.startsWith("#") || source.startsWith("//")) return Either.right(undefined)
    const value = tryParseJson(source)
    if (isObject(value) && value.signalbox === "tape") return this.header(value)
    if (!this.hasHeader) return this.fail(notATape)
    if (value === undefined && !isWhole) return Either.right({ _tag: "Torn", line: this.line })
    if (!isObject(value)) return this.damaged("it is not a JSON object")
    if (typeof value.lost === "number") return Either.right({ _tag: "Gap", lost: value.lost })
    if (isDeeperThan(value, maxDepth)) return this.damaged(`it nests more than ${maxDepth} deep`)
    const written = decodeWritten(value)
    if (written._tag === "Right") return Either.right({ _tag: "Entry", entry: toEntry(written.right, this.line) })
    const path = ParseResult.ArrayFormatter.formatIssueSync(written.left)[0]?.path.join(".")
    return this.damaged(`"${path}" is missing or has the wrong form`)
  }

  /** Fails if there was no tape at all. */
  end(): Either.Either<undefined, TapeError> {
    return this.hasHeader ? Either.right(undefined) : this.fail("is empty. Make a tape with --record or tape export.")
  }

  private header({ version: found, root }: JsonObject): Either.Either<Line, TapeError> {
    if (typeof found === "number" && found > version) {
      return this.fail(
        `has format version ${found}, and this Signalbox knows only up to ${version}. Upgrade Signalbox.`
      )
    }
    if (found !== version) return this.damaged('"version" is missing or has the wrong form')
    this.hasHeader = true
    return Either.right({ _tag: "Header", root: typeof root === "string" ? root : undefined })
  }

  private damaged(why: string) {
    return this.fail(`is damaged at line ${this.line}: ${why}. Mend or delete that line.`)
  }

  private fail(what: string): Either.Either<never, TapeError> {
    return Either.left(new TapeError({ message: `${this.name} ${what}` }))
  }
}
