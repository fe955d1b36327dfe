/** One call: what was asked and answered, side by side, and what the rules did to either. */
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import type { Entry } from "../../../api/Shapes.js"
import { duration, time, visible } from "../../lib/format.js"
import { useKeys } from "../../lib/keys.js"
import { hrefOf, select } from "../../lib/route.js"
import { nameOf } from "../../lib/waiting.js"
import { Diff, Json } from "../../parts/Code.js"
import { Facts, Section, State, toneOf } from "../../parts/Labels.js"
import { Result } from "../../parts/Result.js"
import { RuleDialog } from "./RuleDialog.js"
import type { Action } from "./rules.js"

const Decisions = ({ call }: { readonly call: Entry }) => (
  <Section title="Rules">
    {call.decisions.map(({ rule, action, phase, reason, pause }) => (
      <p>
        <span class={`tag ${toneOf(action)}`}>{action}</span> <b>{rule}</b> <span class="dim">on the {phase}</span>
        {pause && (
          <>
            {" · "}
            <a href={hrefOf("pauses", pause.id)}>{pause.by ? `${pause.outcome} by ${pause.by}` : pause.outcome}</a>
          </>
        )}
        {reason && <span class="dim"> · {visible(reason)}</span>}
      </p>
    ))}
  </Section>
)

const Answer = ({ call: { result, error, originalAnswer: original, outcome } }: { readonly call: Entry }) => {
  const [before, after] = [original?.result ?? original?.error, result ?? error]
  if (before && after) return <Diff before={before} after={after} />
  if (result) return <Result result={result} />
  if (error) return <Json value={error} />
  return (
    <>
      <p class="dim">
        None: the call was {outcome}.{before && " It had run, and this answer never reached the caller:"}
      </p>
      {before && <Json value={before} />}
    </>
  )
}

const Parts = ({ call }: { readonly call: Entry }) => (
  <Section title="Parts">
    {call.parts.map((part) => (
      <p key={part.id} class="heading">
        <a class="mono" href={hrefOf("traffic", part.id)}>
          {nameOf(part)}
        </a>
        <State is={part.outcome} />
        <span class="dim">{duration(part.durationMs)}</span>
      </p>
    ))}
  </Section>
)

export const Call = ({ call, team }: { readonly call: Entry; readonly team: boolean }): JSX.Element => {
  const [action, setAction] = useState<Action>()
  const isCall = call.kind === "call"
  useKeys({ m: isCall && (() => setAction("mock")), p: isCall && (() => setAction("pause")) })
  return (
    <>
      <div class="heading">
        <h2 class="mono">{nameOf(call)}</h2>
        <State is={call.outcome} />
        <span class="grow" />
        <span>
          {isCall &&
            (["mock", "pause"] as const).map((each) => (
              <button key={each} type="button" class="quiet" onClick={() => setAction(each)}>
                {each === "mock" ? "Mock rule" : "Pause rule"} <kbd>{each[0]}</kbd>
              </button>
            ))}
          <button type="button" class="quiet" aria-label="Close" title="Close (Esc)" onClick={() => select(undefined)}>
            ✕
          </button>
        </span>
      </div>
      <Facts
        of={{
          Began: time(call.at),
          Took: isCall && duration(call.durationMs),
          Client: call.client,
          "Asked by":
            call.origin === "model" ? "a consulted model" : call.direction === "server-to-client" && "the server",
          Server: call.server,
          Transport: call.transport,
          Principal: team && call.principal
        }}
      />
      {call.parent && <a href={hrefOf("traffic", call.parent)}>Show the parent call</a>}
      {call.decisions.length > 0 && <Decisions call={call} />}
      <div class="pair">
        <Section title={`${isCall ? "Request" : "Notification"}${call.modifiedParams ? ", as changed" : ""}`}>
          {call.modifiedParams ? (
            <Diff before={call.params} after={call.modifiedParams} />
          ) : (
            <Json value={call.params} />
          )}
        </Section>
        {isCall && (
          <Section title={call.originalAnswer && (call.result ?? call.error) ? "Response, as changed" : "Response"}>
            <Answer call={call} />
          </Section>
        )}
      </div>
      {call.parts.length > 0 && <Parts call={call} />}
      {action && <RuleDialog call={call} action={action} onClose={() => setAction(undefined)} />}
    </>
  )
}
