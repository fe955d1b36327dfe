/** A plan as the user sees it: the file, what happens to it, and a diff. */
import * as Text from "@signalbox/shared/Text"
import { structuredPatch } from "diff"
import * as Output from "../Output.js"
import type { ClientFile } from "./ClientFile.js"
import { masker } from "./mask.js"
import type { Plan } from "./plan.js"

const LONGEST_CHANGE = 4000
const LONGEST_CONTEXT = 200

const hunksOf = (before: string, after: string) =>
  structuredPatch("", "", Text.normalizeNewlines(before), Text.normalizeNewlines(after), "", "", { context: 2 }).hunks

const laidOut = ({ value }: ClientFile): string => `${JSON.stringify(value, null, 2)}\n`

const diffOf = ({ before, after }: Plan): ReadonlyArray<Output.Styled> => {
  const mask = masker([before.value, after.value])
  const exact = hunksOf(before.text, after.text)
  // A file on one long line is shown as if it had many.
  const isDense = exact.some(({ lines }) => lines.some((line) => line[0] !== " " && line.length > LONGEST_CHANGE))
  const show = (line: string): Output.Styled => {
    const text = mask(line.slice(0, 2 * LONGEST_CHANGE))
    if (line[0] !== " ") return [line[0] === "+" ? "green" : "red", text]
    return ["plain", text.length > LONGEST_CONTEXT ? `${text.slice(0, LONGEST_CONTEXT)}…` : text]
  }
  return (isDense ? hunksOf(laidOut(before), laidOut(after)) : exact).flatMap(({ oldStart, lines }) => [
    ["dim", isDense ? "@@" : `@@ line ${oldStart}`] as const,
    ...lines.filter((line) => !line.startsWith("\\")).map(show)
  ])
}

export const preview = (plan: Plan): ReadonlyArray<Output.Styled> => {
  const { client, path, bytes } = plan.before
  const remarks = plan.remarks.length === 0 ? ["nothing to change"] : plan.remarks
  return [
    ["bold", `${client.name}: ${Output.oneLine(path)}${bytes === undefined && plan.after.bytes ? " (new)" : ""}`],
    ...remarks.map((remark) => ["plain", `  * ${Output.oneLine(remark)}`] as const),
    ...diffOf(plan),
    ["plain", ""]
  ]
}
