/** What is checked in an answer: the places that it cites, and a review's findings. Both are stored with the turn. */
import * as Words from "@signalbox/shared/Words"
import * as Arr from "effect/Array"
import * as Schema from "effect/Schema"

/** `shown` to the model; `unseen` by it, although it exists; or `missing`, which means that it does not exist. */
const Status = Schema.Literal("shown", "unseen", "missing")

export const Reference = Schema.Struct({ path: Schema.String, line: Schema.Number, status: Status })
export type Reference = typeof Reference.Type

/** The references of several answers. A place stands once for each status that it has. */
export const ofAll = (
  answers: ReadonlyArray<{ readonly references?: ReadonlyArray<Reference> | undefined }>
): Array<Reference> => {
  const all = answers.flatMap(({ references = [] }) => references)
  return [...new Map(all.map((one) => [`${one.status} ${one.line} ${one.path}`, one])).values()]
}

/** The gravest comes first. */
export const severities = ["critical", "high", "medium", "low"] as const
export type Severity = (typeof severities)[number]

const claim = {
  /** Empty when the model named no file. */
  path: Schema.String,
  /** 0 when it named no line. */
  line: Schema.Number,
  severity: Schema.Literal(...severities),
  title: Schema.String,
  detail: Schema.String,
  status: Status,
  /** Why its place is missing. */
  why: Schema.optional(Schema.String)
}

export const Finding = Schema.Struct({
  ...claim,
  /** Those that raised it. The words are the first one's. */
  models: Schema.Array(Schema.String),
  /** What each of the others said, with its own severity. */
  others: Schema.optional(Schema.Array(Schema.Struct({ model: Schema.String, ...claim })))
})
export type Finding = typeof Finding.Type

export const isAtLeast = (severity: Severity, threshold: Severity): boolean =>
  severities.indexOf(severity) <= severities.indexOf(threshold)

export const placeOf = ({ line, path }: Pick<Finding, "path" | "line">): string => (line > 0 ? `${path}:${line}` : path)

const gravestFirst = (a: Finding, b: Finding): number => severities.indexOf(a.severity) - severities.indexOf(b.severity)

/** A finding with the terms of its title, and those of all its text. */
interface Worded {
  readonly finding: Finding
  readonly title: ReadonlySet<string>
  readonly all: ReadonlySet<string>
}

const worded = (finding: Finding): Worded => ({
  finding,
  title: new Set(Words.ofQuery(finding.title)),
  all: new Set(Words.ofQuery(`${finding.title} ${finding.detail}`))
})

/** The share of the shorter text's terms that the other has too. */
const overlap = (ours: ReadonlySet<string>, theirs: ReadonlySet<string>): number =>
  [...ours].filter((term) => theirs.has(term)).length / Math.max(1, Math.min(ours.size, theirs.size))

/** Of each model. Each is compared with every other, and a model that loops can write thousands. */
const MAX_COMPARED = 100
const NEAR_LINES = 3
const FAR_LINES = 40

/** How far two findings are from passing for different ones. The nearer their places, the fewer words must agree. */
const likeness = (a: Worded, b: Worded): number => {
  const distance = Math.abs(a.finding.line - b.finding.line)
  if (a.finding.path !== b.finding.path || distance > FAR_LINES) return -1
  const words = (overlap(a.title, b.title) + overlap(a.all, b.all)) / 2
  if (distance === 0) return words - 0.15
  return words - (distance <= NEAR_LINES ? 0.25 : 0.55)
}

/**
 * Merges the findings that different models made of one fault. A merged finding has the gravest severity, and keeps
 * the others' words. The gravest come first, and among equals those that more models raised.
 */
export const merge = (findings: ReadonlyArray<Finding>): Array<Finding> => {
  const byModel = Object.values(Arr.groupBy(findings, ({ models }) => `by ${models}`))
  const earliest = new Set(byModel.flatMap((own) => own.slice(0, MAX_COMPARED)))
  const compared = findings.filter((finding) => earliest.has(finding)).map(worded)
  const links = compared.flatMap((a, index) =>
    compared.slice(0, index).map((b) => ({ a: a.finding, b: b.finding, likeness: likeness(a, b) }))
  )
  const groups = new Map(findings.map((finding) => [finding, [finding]]))
  for (const { a, b } of links.filter((link) => link.likeness >= 0).sort((x, y) => y.likeness - x.likeness)) {
    const together = [...(groups.get(b) ?? []), ...(groups.get(a) ?? [])]
    const models = together.flatMap((finding) => finding.models)
    if (new Set(models).size === models.length) for (const finding of together) groups.set(finding, together)
  }

  const merged = [...new Set(groups.values())].flatMap((group): Array<Finding> => {
    const [first, ...rest] = group.toSorted(gravestFirst)
    if (first === undefined || rest.length === 0) return group
    const others = rest.map(({ models, others: _, ...said }) => ({ model: models.join(", "), ...said }))
    return [{ ...first, models: [first, ...rest].flatMap(({ models }) => models), others }]
  })
  return merged.sort(
    (a, b) => gravestFirst(a, b) || b.models.length - a.models.length || a.path.localeCompare(b.path) || a.line - b.line
  )
}
