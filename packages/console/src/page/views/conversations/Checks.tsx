/** What Signalbox checked in an answer: a review's findings, and the places that it cites. */

import { counted } from "@signalbox/shared/Wording"
import type { JSX } from "preact"
import type { Turn } from "../../../api/Shapes.js"
import { number, visible } from "../../lib/format.js"
import { Markdown } from "../../parts/Markdown.js"

type Reference = NonNullable<Turn["references"]>[number]

const severities = { critical: "bad", high: "bad", medium: "warn", low: "" }

/** The worst comes first. */
const verdicts = {
  missing: { tone: "bad", words: "does not exist" },
  unseen: { tone: "warn", words: "never shown to the model" },
  shown: { tone: "good", words: "shown to the model" }
}

const Place = ({ path, line, status, why }: Reference & { readonly why?: string | undefined }) => (
  <>
    <span class="mono">{visible(line > 0 ? `${path}:${line}` : path)}</span>{" "}
    <span class={`verdict ${verdicts[status].tone}`}>
      {verdicts[status].words}
      {why && `: ${visible(why)}`}
    </span>
  </>
)

export const Findings = ({ findings }: { readonly findings: NonNullable<Turn["findings"]> }): JSX.Element => (
  <div class="findings">
    <b>{findings.length === 0 ? "No findings" : counted(findings.length, "finding")}</b>
    {findings.map((finding) => (
      <details>
        <summary>
          <span class={`tag ${severities[finding.severity]}`}>{finding.severity}</span> <b>{visible(finding.title)}</b>{" "}
          <Place {...finding} />
        </summary>
        <Markdown text={finding.detail} />
      </details>
    ))}
  </div>
)

export const References = ({ references }: { readonly references: ReadonlyArray<Reference> }): JSX.Element => {
  const worstFirst = Object.keys(verdicts).flatMap((status) => references.filter((one) => one.status === status))
  const doubtful = references.filter(({ status }) => status !== "shown").length
  return (
    <details class="references" open={doubtful > 0}>
      <summary>
        {counted(references.length, "reference")} checked{doubtful > 0 && `, ${number(doubtful)} in doubt`}
      </summary>
      {worstFirst.map((reference) => (
        <p>
          <Place {...reference} />
        </p>
      ))}
    </details>
  )
}
