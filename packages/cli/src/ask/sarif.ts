/** A review as a log in SARIF 2.1.0, which code scanning and editors read. */
import * as Path from "node:path"
import { pathToFileURL } from "node:url"
import { type Finding, type Severity, severities } from "@signalbox/models/Findings"
import { markOf, topOf } from "@signalbox/models/Reports"
import type { JsonObject } from "@signalbox/shared/Json"
import { version } from "@signalbox/shared/version"

const LEVELS: Record<Severity, string> = { critical: "error", high: "error", medium: "warning", low: "note" }

const BASE = "%SRCROOT%"

/** In a message, single braces are placeholders. */
const messageOf = (...parts: ReadonlyArray<string>) => ({
  text: parts.filter(Boolean).join("\n\n").replace(/[{}]/g, "$&$&")
})

/** A line that does not exist gets no region, which readers would refuse or misplace. */
const locationOf = ({ line, path, status }: Finding, root: string, top: string) => {
  // A model may write half of a character, which no URI can hold.
  const segments = Path.relative(top, Path.resolve(root, path))
    .replace(/\p{Cs}/gu, "")
    .split(Path.sep)
  return {
    physicalLocation: {
      artifactLocation: { uri: segments.map(encodeURIComponent).join("/"), uriBaseId: BASE },
      ...(line > 0 && status !== "missing" && { region: { startLine: line } })
    }
  }
}

const resultOf = (finding: Finding, root: string, top: string) => {
  const { detail, line, models, others = [], path, severity, status, title } = finding
  const opinions = others.map((other) => `${other.model} rates it ${other.severity}: ${other.title}\n${other.detail}`)
  return {
    ruleId: severity,
    ruleIndex: severities.indexOf(severity),
    level: LEVELS[severity],
    message: messageOf(title || "Untitled", markOf(finding), detail, ...opinions, `Raised by ${models.join(", ")}.`),
    locations: path === "" ? [] : [locationOf(finding, root, top)],
    properties: { severity, models, status, line }
  }
}

interface Review {
  readonly findings: ReadonlyArray<Finding>
  readonly incomplete?: ReadonlyArray<string> | undefined
}

/** The findings' paths are relative to `root`, and those in the log to the top of its repository. */
export const sarifOf = ({ findings, incomplete = [] }: Review, root: string): JsonObject => {
  const top = topOf(root) ?? root
  const rules = severities.map((severity) => ({
    id: severity,
    shortDescription: { text: `A model's finding of ${severity} severity` },
    defaultConfiguration: { level: LEVELS[severity] }
  }))
  const run = {
    tool: { driver: { name: "Signalbox", version, rules } },
    originalUriBaseIds: { [BASE]: { uri: pathToFileURL(Path.join(top, Path.sep)).href } },
    invocations: [
      {
        executionSuccessful: incomplete.length === 0,
        toolExecutionNotifications: incomplete.map((gap) => ({
          level: "error",
          message: messageOf(`Incomplete: ${gap}.`)
        }))
      }
    ],
    results: findings.map((finding) => resultOf(finding, root, top))
  }
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] }
}
