/** Reads the findings out of a review. Models bend the form that they were asked for, and some answer in JSON. */
import { asText, isDeeperThan, isObject, objectOrEmpty, tryParseJson } from "@signalbox/shared/Json"
import { shorten } from "@signalbox/shared/Wording"
import type { Finding, Severity } from "../../Findings.js"
import type { Checker, Cited } from "../context/references.js"
import { oneLine } from "../text.js"

export interface Review {
  readonly findings: ReadonlyArray<Finding>
  /** All that the model wrote outside its findings. */
  readonly summary: string
}

interface Claim extends Pick<Finding, "severity" | "title" | "detail"> {
  readonly place: Cited | undefined
}

const WORDS: ReadonlyArray<readonly [Severity, RegExp]> = [
  ["critical", /^(?:critical|blocker|p0)$/i],
  ["high", /^(?:high|major|error|p1)$/i],
  ["medium", /^(?:medium|moderate|warning|p2)$/i],
  ["low", /^(?:low|minor|nit|info|note|p3)$/i]
]

const severityOf = (word: string): Severity | undefined => WORDS.find(([, words]) => words.test(word.trim()))?.[0]

const HEADING = /^ {0,3}(#{1,6} *)?(?:\d+[.)] +|[-*] +)?[*_]{0,2}(?:\[(\w+)\]|(\w+)(?=[*_]{0,2}(?::| [-–—|]|$)))(.*)/
const SUMMARY = /^ {0,3}(?:#{1,6} *|\*\*)summary\b[:*\s]*/i
const NONE = /^[#*_ \t]*no findings\b/im
const TITLE_LENGTH = 200
/** Of a heading, only this much is searched for a place and a title. */
const HEADING_LENGTH = 1000
const MAX_DEPTH = 64

/** The severity and the rest of a line that starts a finding. A word that is no severity counts only in the exact form. */
const headingOf = (line: string): { readonly severity: Severity; readonly rest: string } | undefined => {
  const [, hashes, bracketed, bare = "", rest = ""] = HEADING.exec(line) ?? []
  if (bracketed !== undefined) {
    const severity = severityOf(bracketed) ?? (hashes === undefined ? undefined : "medium")
    return severity && { severity, rest }
  }
  const isSetOff = hashes !== undefined || line.includes(`**${bare}`)
  const severity = isSetOff && /^(?:critical|high|medium|low)$/i.test(bare) ? severityOf(bare) : undefined
  return severity && { severity, rest }
}

const trimmed = (text: string): string =>
  oneLine(text.replaceAll("**", "").replace(/``|\(\)\s*$/g, "")).replace(/^[:|–—\s-]+|(?<![:|–—\s-])[:|–—\s-]+$/g, "")

const claimOf = (severity: Severity, heading: string, detail: string, { citationsIn }: Checker): Claim => {
  const [cited] = citationsIn(heading)
  if (cited !== undefined) {
    const title =
      heading.slice(0, cited.start).replace(/(?<![`(])[`(]+$/, "") + heading.slice(cited.end).replace(/^[`)]+/, "")
    return { severity, place: cited, title: trimmed(title), detail }
  }
  const [, path, line = "0", title = ""] =
    /^`?([^\s`:]*[./]\w[^\s`:]*|[^\s`:]+(?=:\d))(?::(\d+))?`?(?::|\s|$)(.*)/.exec(trimmed(heading)) ?? []
  if (path !== undefined) return { severity, place: { path, line: Number(line) }, title: trimmed(title), detail }
  return { severity, place: citationsIn(detail)[0], title: trimmed(heading), detail }
}

const fromMarkdown = (text: string, checker: Checker) => {
  const summary: Array<string> = []
  const sections: Array<{ readonly severity: Severity; readonly rest: string; readonly body: Array<string> }> = []
  let current = summary
  let isInFence = false
  for (const line of text.split(/\r?\n/)) {
    if (/^\s*```/.test(line)) isInFence = !isInFence
    // A fence that is never closed must not hide the findings after it.
    const heading = isInFence && !line.startsWith("## [") ? undefined : headingOf(line)
    if (heading !== undefined) {
      current = []
      isInFence = false
      sections.push({ ...heading, body: current })
    } else if (!isInFence && SUMMARY.test(line)) {
      current = summary
      summary.push(line.replace(SUMMARY, ""))
    } else current.push(line)
  }
  const claims = sections
    .map(({ body, rest, severity }) =>
      claimOf(severity, rest.slice(0, HEADING_LENGTH), body.join("\n").trim(), checker)
    )
    .filter(({ detail, place, title }) => place ?? (title || detail))
  return claims.length > 0 || NONE.test(text) ? { claims, summary: summary.join("\n").trim() } : undefined
}

const fromJson = (text: string) => {
  const value = tryParseJson(/^```(?:json)?\n(.*)\n```$/s.exec(text.trim())?.[1] ?? text)
  const { findings = value, summary = "" } = objectOrEmpty(value)
  if (!Array.isArray(findings) || !findings.every(isObject) || isDeeperThan(value, MAX_DEPTH)) return undefined
  const claims = findings.map(
    ({ file, path = file, line, severity, title = "", description = "", detail = description }): Claim => ({
      severity: severityOf(asText(severity)) ?? "medium",
      place:
        typeof path === "string" && path !== ""
          ? { path, line: Math.max(0, Number.parseInt(asText(line), 10) || 0) }
          : undefined,
      title: oneLine(asText(title)),
      detail: asText(detail)
    })
  )
  return { claims, summary: asText(summary) }
}

/** `undefined` when the answer has no finding and does not say so, which must not pass for a clean review. */
export const read = (model: string, text: string, checker: Checker): Review | undefined => {
  const found = fromJson(text) ?? fromMarkdown(text, checker)
  if (found === undefined) return undefined
  const findings = found.claims.map(({ detail, place, severity, title }): Finding => {
    const { line, path, ...verdict } =
      place === undefined
        ? ({ path: "", line: 0, status: "missing", why: "the model named none" } as const)
        : checker.check(place)
    return {
      path,
      line,
      severity,
      title: shorten(title || oneLine(detail), TITLE_LENGTH),
      detail,
      models: [model],
      ...verdict
    }
  })
  return { findings, summary: found.summary }
}
