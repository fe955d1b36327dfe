/** One turn: the question as it was asked, the model's calls, and its answer. */
import { dollars } from "@signalbox/models/Amounts"
import { parseJson } from "@signalbox/shared/Json"
import type { JSX } from "preact"
import { useContext, useMemo, useState } from "preact/hooks"
import type { Turn } from "../../../api/Shapes.js"
import { number, pretty, time, visible } from "../../lib/format.js"
import { copy } from "../../lib/toast.js"
import { Code, Json, shownAtFirst } from "../../parts/Code.js"
import { State } from "../../parts/Labels.js"
import { Markdown } from "../../parts/Markdown.js"
import { Marked, Sought } from "../../parts/Marked.js"
import { Findings, References } from "./Checks.js"
import { Receipt } from "./Receipt.js"

const cutOff = {
  length: "This answer is incomplete: it was truncated at the output limit.",
  other: "The model stopped early, so this answer may be incomplete."
}

/** The answer as indented JSON, if it is JSON or the start of it. */
const asJson = (text: string): string | undefined => {
  if (!/^\s*[{["]/.test(text)) return undefined
  try {
    return pretty(parseJson(text))
  } catch {
    return /^\s*(\{\s*"|\[\s*[{"])/.test(text) ? visible(text) : undefined
  }
}

const Answer = ({ text }: { readonly text: string }) => {
  const json = useMemo(() => asJson(text), [text])
  return json === undefined ? <Markdown text={text} /> : <Code text={json} isJson />
}

const around = 60

/** From the text as it was written, since a match may lie in a link's address or past what is shown at first. */
const Match = ({ turn }: { readonly turn: Turn }) => {
  const pattern = useContext(Sought)
  const text = `${turn.question} ${turn.answer}`
  const files = turn.match?.files ?? []
  const at = pattern ? text.search(pattern) : -1
  const [from, to] = [Math.max(0, at - around), at + 2 * around]
  const excerpt = `${from > 0 ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`
  return (
    <p class="match dim">
      Matches: <Marked text={[...(at < 0 ? [] : [excerpt]), ...files.map(visible)].join(" · ")} />
    </p>
  )
}

const billOf = ({ at, usage, cost, estimated }: Turn) =>
  [
    time(at),
    `${number(usage.inputTokens)} tokens in${usage.cachedInputTokens > 0 ? ` (${number(usage.cachedInputTokens)} cached)` : ""}`,
    `${number(usage.outputTokens)} out`,
    cost === undefined ? "no price" : dollars(cost),
    ...(estimated ? ["estimated"] : [])
  ].join(" · ")

export const Exchange = ({ turn }: { readonly turn: Turn }): JSX.Element => {
  const [isRaw, setRaw] = useState(false)
  return (
    <article class="turn">
      {turn.match && <Match turn={turn} />}
      <div class="question">
        <button type="button" class="quiet" aria-label="Copy the question" onClick={() => copy(turn.question)}>
          Copy
        </button>
        {turn.question.length > shownAtFirst ? (
          <Code text={turn.question} />
        ) : (
          <p class="verbatim">
            <Marked text={turn.question} />
          </p>
        )}
        {turn.receipt && <Receipt receipt={turn.receipt} />}
      </div>
      <div class="heading">
        <h3>{visible(turn.model)}</h3>
        <span class="dim grow">{billOf(turn)}</span>
        <span>
          <button type="button" class="quiet" aria-pressed={isRaw} onClick={() => setRaw(!isRaw)}>
            Raw text
          </button>
          <button type="button" class="quiet" aria-label="Copy the answer" onClick={() => copy(turn.answer)}>
            Copy
          </button>
        </span>
      </div>
      {turn.calls.map((call) => (
        <details>
          <summary>
            Called <span class="mono">{visible(call.name)}</span> <State is={call.isError ? "error" : "ok"} />
          </summary>
          <div class="pair">
            <Json value={call.arguments} />
            <Code text={call.result} />
          </div>
        </details>
      ))}
      {turn.findings && <Findings findings={turn.findings} />}
      {isRaw ? <Code text={turn.answer} /> : <Answer text={turn.answer} />}
      {turn.stopReason && <p class="reason">{cutOff[turn.stopReason]}</p>}
      {turn.references?.length ? <References references={turn.references} /> : null}
    </article>
  )
}
