/** The reviews of several models as one report. */

import { counted } from "@signalbox/shared/Wording"
import * as Either from "effect/Either"
import { type Finding, merge, ofAll, placeOf, severities } from "../../Findings.js"
import type { Answer } from "../consult/Consultation.js"
import { estimateText, present, spendOf, spendText, type Whole } from "../consult/present.js"
import { BARRED, OWN_STATE, SECRET } from "../context/guard.js"
import { inWords } from "../context/outline.js"
import * as Receipt from "../context/Receipt.js"
import { kindOf, LAST } from "../context/rank/kinds.js"
import type { Failure } from "../jobs/legs.js"

export interface Reviewer {
  readonly model: string
  readonly outcome: Either.Either<Answer, Failure>
}

/** What must be said of a finding's place. */
export const markOf = ({ status, why }: Pick<Finding, "status" | "why">): string => {
  if (status === "missing") return `This place does not exist: ${why}.`
  return status === "unseen" ? "The model never saw this line." : ""
}

export const headingOf = (finding: Finding): string =>
  [`[${finding.severity}]`, placeOf(finding), finding.title].filter(Boolean).join(" ")

/** `reviewers` are the models whose findings could be read. */
const sectionOf = (finding: Finding, reviewers: ReadonlyArray<string>): string => {
  const silent = reviewers.filter((model) => !finding.models.includes(model))
  const raised = `Raised by ${finding.models.join(", ")}${silent.length > 0 ? `, but not by ${silent.join(", ")}` : ""}.`
  const about = [reviewers.length > 1 ? raised : "", markOf(finding)].filter(Boolean).join(" ")
  const others = (finding.others ?? []).map((other) =>
    [`${other.model} rates it ${other.severity}, at ${placeOf(other)}: ${other.title}`, markOf(other), other.detail]
      .filter(Boolean)
      .join("\n")
  )
  return [[`## ${headingOf(finding)}`, about, finding.detail].filter(Boolean).join("\n"), ...others].join("\n\n")
}

const tally = (findings: ReadonlyArray<Finding>): string => {
  const counts = severities.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length
    return count === 0 ? [] : `${count} ${severity}`
  })
  return counts.length === 0 ? "No findings." : `${counted(findings.length, "finding")}: ${counts.join(", ")}.`
}

/** What is withheld by its name is the config's choice. What is withheld by its content could hide any edit. */
const BY_NAME = [SECRET, BARRED, OWN_STATE]

/** Why a lack of findings from this model would not mean that there are none. Nobody misses a lock file. */
const gapsOf = ({ model, outcome }: Reviewer): Array<string> => {
  if (Either.isLeft(outcome)) return [`${model} failed`]
  const { isDryRun, receipt, review, stopReason } = outcome.right
  const leftOut = receipt?.change?.leftOut
  const isHarmless = leftOut?.paths.length === leftOut?.count && leftOut?.paths.every((path) => LAST.has(kindOf(path)))
  const hidden = (receipt?.withheld ?? []).filter(
    ({ diff, reason }) => diff === Receipt.CHANGE && !BY_NAME.includes(reason)
  )
  return [
    ...(review === undefined && !isDryRun ? [`the findings of ${model} could not be read`] : []),
    ...(stopReason === "stop" ? [] : [`the answer of ${model} was cut off`]),
    ...(leftOut === undefined || isHarmless ? [] : [`${model} had no room for the changes in ${inWords(leftOut)}`]),
    ...hidden.map((group) => `the changes in ${inWords(group)} were withheld (${group.reason})`)
  ]
}

const closingOf = ({ model, outcome }: Reviewer): string => {
  if (Either.isLeft(outcome)) return `## ${model}: failed\n${outcome.left.message}`
  const { review, text } = outcome.right
  if (review === undefined) return `## ${model}: not in the form of findings\n${text}`
  return review.summary === "" ? "" : `## Summary by ${model}\n${review.summary}`
}

/** A line that holds for all the answers is given once, and any other under its model's name. */
const footerOf = (answers: ReadonlyArray<Answer>): Array<string> => {
  const own = answers.map(({ notices, receipt }) => [
    ...notices.map((notice) => `Note: ${notice}`),
    ...(receipt === undefined ? [] : Receipt.lines(receipt))
  ])
  const common = (own[0] ?? []).filter((line) => own.every((lines) => lines.includes(line)))
  const each = answers.flatMap((answer, index) =>
    [
      ...(own[index] ?? []).filter((line) => !common.includes(line)),
      answer.isDryRun ? estimateText(answer) : spendText(answer)
    ].map((line) => `${answer.model}: ${line}`)
  )
  return [...common, ...each]
}

export const report = (sessionId: string, reviewers: ReadonlyArray<Reviewer>): Whole => {
  const answers = reviewers.flatMap(({ outcome }) => (Either.isRight(outcome) ? [outcome.right] : []))
  const [first] = answers
  if (first === undefined)
    return { answer: reviewers.map(closingOf).join("\n\n"), failed: true, footer: [], fields: {} }

  const findings = merge(answers.flatMap(({ review }) => review?.findings ?? []))
  const readable = answers.filter(({ review }) => review !== undefined).map(({ model }) => model)
  const gaps = [...new Set(reviewers.flatMap(gapsOf))]
  const verdict = [
    first.isDryRun ? first.text : tally(findings),
    gaps.length > 0 && `The review ${first.isDryRun ? "would be" : "is"} incomplete: ${gaps.join("; ")}.`
  ]
  const closings = reviewers.filter(({ outcome }) => !first.isDryRun || Either.isLeft(outcome)).map(closingOf)
  const spend = spendOf(answers)
  const several = [
    `All models: ${first.isDryRun ? estimateText(spend) : spendText(spend)}`,
    `To follow up with one model, give chat the session_id ${sessionId}/MODEL.`
  ]
  const members = reviewers.map(({ model, outcome }) =>
    Either.isLeft(outcome) ? { model, error: outcome.left.message.slice(0, 1000) } : present(outcome.right).fields
  )
  return {
    answer: [verdict.filter(Boolean).join(" "), ...findings.map((finding) => sectionOf(finding, readable)), ...closings]
      .filter(Boolean)
      .join("\n\n"),
    failed: false,
    footer: [...footerOf(answers), ...(reviewers.length > 1 ? several : []), `session_id: ${sessionId}`],
    fields: {
      findings,
      ...(gaps.length > 0 && { incomplete: gaps }),
      ...(reviewers.length === 1
        ? members[0]
        : {
            session_id: sessionId,
            ...(first.isDryRun && { dry_run: true }),
            members,
            references: ofAll(answers),
            failed: reviewers.filter(({ outcome }) => Either.isLeft(outcome)).map(({ model }) => model),
            ...spend
          })
    }
  }
}
