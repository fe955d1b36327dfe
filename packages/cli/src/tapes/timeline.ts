/** Entries as lines for a person. */

import { localPrincipal } from "@signalbox/core/Call"
import type { Decision, Entry } from "@signalbox/core/TapeRecorder"
import { unprefixed } from "@signalbox/gateway/Names"
import { isObject, type JsonObject, printJson } from "@signalbox/shared/Json"
import * as Output from "../Output.js"

export const brief = (text: string, width: number): string =>
  Output.oneLine(text.length > width ? `${text.slice(0, width - 1)}…` : text)

export const took = (millis: number): string =>
  millis < 1000 ? `${millis < 10 ? millis.toFixed(1) : Math.round(millis)}ms` : `${(millis / 1000).toFixed(1)}s`

const json = (value: JsonObject | unknown): string => {
  const text = printJson(value) ?? ""
  return text === "{}" ? "" : text
}

export const requestText = ({ tool, method, params }: Pick<Entry, "tool" | "method" | "params">, width = 100): string =>
  `${brief(tool ?? method, 100)} ${brief(json(tool === undefined ? params : params.arguments), width)}`.trimEnd()

/** The request, with its server unless the tool's name says that, and with who sent it unless that is the usual. */
export const headline = (entry: Entry, width?: number): string => {
  const { server, tool, origin, principal } = entry
  const isNamed = server === undefined || unprefixed(server, tool ?? "") !== undefined
  const senders = [origin === "model" && "by a model", principal !== localPrincipal && `for ${brief(principal, 100)}`]
  const who = senders.filter(Boolean).join(" ")
  return `${isNamed ? "" : `[${brief(server, 100)}] `}${requestText(entry, width)}${who && ` (${who})`}`
}

/** An entry or a row, with its times as `--json` gives them. A stable tape has none. */
export const withTimes = <A extends Pick<Entry, "at" | "durationMs">>(entry: A) => ({
  ...entry,
  at: entry.at === 0 ? undefined : Output.isoTime(entry.at),
  durationMs: entry.at === 0 ? undefined : Math.round(entry.durationMs * 10) / 10
})

const answerText = ({ result, error }: Entry): string => {
  if (error !== undefined) return `${error.code} ${error.message}`
  if (!Array.isArray(result?.content)) return json(result)
  const blocks = result.content.filter(isObject)
  return blocks.map((block) => (typeof block.text === "string" ? block.text : `[${json(block.type)}]`)).join(" ")
}

const decisionText = ({ rule, action, reason, pause }: Decision): string => {
  const ending = pause === undefined ? "" : `, ${pause.outcome}${pause.by === undefined ? "" : ` by ${pause.by}`}`
  return `rule '${rule}': ${action}${ending}${reason === undefined ? "" : ` (${reason})`}`
}

/** A part is indented, and its mark points to its call. On a tape that is below, since the part ended first. */
export const linesFor = (entry: Entry, width: number, partMark: "↓" | "↳"): string => {
  const time = entry.at === 0 ? `line ${entry.frame}`.padEnd(10) : new Date(entry.at).toISOString()
  const indent = entry.parent === undefined ? "" : `  ${partMark} `
  const arrow = entry.direction === "client-to-server" ? "→" : "←"
  const duration = entry.at === 0 ? "" : ` in ${took(entry.durationMs)}`
  const { modifiedParams } = entry
  const details = [
    ...entry.decisions.map((decision) => brief(decisionText(decision), width * 2)),
    ...(modifiedParams === undefined ? [] : [`ran as ${requestText({ ...entry, params: modifiedParams }, width)}`]),
    ...(entry.kind === "call" ? [`${entry.outcome}${duration}  ${brief(answerText(entry), width)}`.trimEnd()] : [])
  ]
  const margin = `\n${" ".repeat(time.length + indent.length)}    `
  return [`${time}  ${indent}${arrow} ${headline(entry, width)}`, ...details].join(margin)
}
