/** Entries as lines for a person. */

import type { Decision, Entry } from "@signalbox/core/TapeRecorder"
import { isObject, type JsonObject } from "@signalbox/protocol/internal/Json"
import * as Output from "../Output.js"

export const brief = (text: string, width: number): string =>
  Output.oneLine(text.length > width ? `${text.slice(0, width - 1)}…` : text)

export const took = (millis: number): string =>
  millis < 1000 ? `${millis < 10 ? millis.toFixed(1) : Math.round(millis)}ms` : `${(millis / 1000).toFixed(1)}s`

const json = (value: JsonObject | unknown): string => {
  const text = JSON.stringify(value) ?? ""
  return text === "{}" ? "" : text
}

export const requestText = ({ tool, method, params }: Pick<Entry, "tool" | "method" | "params">, width = 100): string =>
  `${brief(tool ?? method, 100)} ${brief(json(tool === undefined ? params : params.arguments), width)}`.trimEnd()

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

/** A call's parts are indented, and come before it, since they ended first. */
export const linesFor = (entry: Entry, width: number): string => {
  const time = entry.at === 0 ? `line ${entry.frame}`.padEnd(10) : new Date(entry.at).toISOString()
  const indent = entry.parent === undefined ? "" : "    "
  const arrow = entry.direction === "client-to-server" ? "→" : "←"
  const origin = entry.origin === "model" ? " (by a model)" : ""
  const duration = entry.at === 0 ? "" : ` in ${took(entry.durationMs)}`
  const { modifiedParams } = entry
  const details = [
    ...entry.decisions.map((decision) => brief(decisionText(decision), width * 2)),
    ...(modifiedParams === undefined ? [] : [`ran as ${requestText({ ...entry, params: modifiedParams }, width)}`]),
    ...(entry.kind === "call" ? [`${entry.outcome}${duration}  ${brief(answerText(entry), width)}`.trimEnd()] : [])
  ]
  const margin = `\n${" ".repeat(time.length)}  ${indent}  `
  return [`${time}  ${indent}${arrow} ${requestText(entry, width)}${origin}`, ...details].join(margin)
}
