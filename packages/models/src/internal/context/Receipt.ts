/** What a model was shown, as the caller is told it and as a turn remembers it. Schemas, because both are stored. */

import { counted, grouped } from "@signalbox/shared/Wording"
import * as Schema from "effect/Schema"
import { consultedOf, excerptsOf, inWords, withheldLabel } from "./outline.js"

const Strings = Schema.Array(Schema.String)

/** Each of `count` entries is in `paths`, or counted under one of `folders`, or in `more`. */
const Listing = Schema.Struct({
  count: Schema.Number,
  paths: Strings,
  /** A long list has these in place of their files. */
  folders: Schema.optional(Schema.Array(Schema.Struct({ path: Schema.String, count: Schema.Number }))),
  more: Schema.optional(Schema.Number)
})
export type Listing = typeof Listing.Type

/** The `diff` of what is withheld from the call's own change. */
export const CHANGE = "the change"

export const Receipt = Schema.Struct({
  /** Present with `diff`. The changes of the files in `leftOut` did not fit, in whole or in part. */
  change: Schema.optional(
    Schema.Struct({
      label: Schema.String,
      files: Listing,
      added: Schema.Number,
      removed: Schema.Number,
      leftOut: Schema.optional(Listing)
    })
  ),
  /** Present for a remote caller, who may take the paths for its own. */
  onServer: Schema.optional(Schema.Boolean),
  /** Whole, and to this model for the first time. */
  sent: Listing,
  /** Of these the model has only parts. `lines` has those of each file in `paths`, such as "1-20,85-140". */
  excerpts: Schema.optional(
    Schema.Struct({ ...Listing.fields, lines: Schema.Record({ key: Schema.String, value: Schema.String }) })
  ),
  /** Sent whole to this model in an earlier turn, and the same since. */
  unchanged: Listing,
  /** Not in the prompt, but open to `search_files` and `read_file`. */
  searchable: Listing,
  /** Those that the model read with a tool. `lines` has the lines of each file in `paths` that it read in part. */
  consulted: Schema.Struct({
    ...Listing.fields,
    lines: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.String }))
  }),
  /** Those of which its tools gave it only matching lines, or history. */
  glimpsed: Schema.optional(Listing),
  /** With `diff`, it is the hunks on these files that were left out of that diff. */
  withheld: Schema.Array(
    Schema.Struct({ reason: Schema.String, diff: Schema.optional(Schema.String), ...Listing.fields })
  ),
  /** How files that the model saw were read, where that was not plain. */
  notes: Schema.optional(Schema.Array(Schema.Struct({ note: Schema.String, ...Listing.fields })))
})
export type Receipt = typeof Receipt.Type

/** One entry of `context`, in a form that means the same from any working directory. */
export const Attachment = Schema.Struct({
  /** Absolute: the file, the folder, or where the glob starts. */
  path: Schema.String,
  glob: Schema.optional(Schema.String),
  /** Globs to leave out, matched against the names shown in receipts. */
  except: Schema.optional(Strings),
  /** Of a file: the first and last line of each range that was asked for. */
  lines: Schema.optional(Schema.Array(Schema.Tuple(Schema.Number, Schema.Number))),
  priority: Schema.optional(Schema.Boolean)
})
export type Attachment = typeof Attachment.Type

/** How far a history is compacted, in turns from its start: `dropped` are excerpted, and `lean` lose their files. */
export const Cut = Schema.Struct({ dropped: Schema.Number, lean: Schema.Number })
export type Cut = typeof Cut.Type

/** The two versions of a repository that a `diff` compares. */
export const Comparison = Schema.Struct({
  /** The top of the work tree. */
  top: Schema.String,
  /** For people and models. */
  label: Schema.String,
  /** The id of the older commit. Absent before the first one. */
  base: Schema.optional(Schema.String),
  /** The reviewed side: the id of a commit, "index" or "work tree". */
  side: Schema.String
})
export type Comparison = typeof Comparison.Type

/** What later turns need to know of this one's context. */
export const Trail = Schema.Struct({
  /** Those that no earlier turn made. */
  attachments: Schema.Array(Attachment),
  /** Of this turn's own `diff`. */
  comparison: Schema.optional(Comparison),
  roots: Strings,
  /** The real paths of the files that this turn's messages may reveal. */
  exposed: Strings,
  /** Holds for this turn's model alone: one with a larger window still gets the whole history. */
  cut: Cut
})
export type Trail = typeof Trail.Type

const line = (label: string, listing: Listing): Array<string> =>
  listing.count === 0 ? [] : [`${label} (${grouped(listing.count)}): ${inWords(listing)}`]

const isEmpty = ({ excerpts, sent, unchanged }: Receipt): boolean =>
  sent.count + unchanged.count + (excerpts?.count ?? 0) === 0

const changeLines = ({ change }: Receipt): Array<string> => {
  if (change === undefined) return []
  const { added, files, label, leftOut, removed } = change
  return [
    `Diff of ${label}: ${counted(files.count, "file")}, +${grouped(added)} -${grouped(removed)}`,
    ...(leftOut === undefined ? [] : line(`Left out of ${CHANGE}, in whole or in part, for lack of room`, leftOut))
  ]
}

export const lines = (receipt: Receipt): Array<string> => [
  ...(receipt.onServer ? ["These files were read on the server, not on your machine."] : []),
  ...changeLines(receipt),
  ...(isEmpty(receipt) && receipt.change === undefined ? ["Files sent: none"] : line("Files sent", receipt.sent)),
  ...line("Sent in excerpts", excerptsOf(receipt)),
  ...line("Sent earlier, unchanged", receipt.unchanged),
  ...line("Not sent, but searchable", receipt.searchable),
  ...line("Looked into by the model", consultedOf(receipt)),
  ...(receipt.glimpsed === undefined ? [] : line("Seen only in searches or history", receipt.glimpsed)),
  ...receipt.withheld.flatMap((group) => line(withheldLabel(group), group)),
  ...(receipt.notes ?? []).flatMap((group) => line(`Note, ${group.note}`, group))
]
