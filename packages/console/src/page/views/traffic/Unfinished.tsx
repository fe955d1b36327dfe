/** A call that is not in the history: it is running, or was lost with its process. */
import type { JSX } from "preact"
import { useEffect, useRef } from "preact/hooks"
import type { Running } from "../../../api/Shapes.js"
import { withQuery } from "../../lib/api.js"
import { duration, number, time, visible } from "../../lib/format.js"
import { hrefOf, select } from "../../lib/route.js"
import { useLoad } from "../../lib/useLoad.js"
import { nameOf } from "../../lib/waiting.js"
import { Diff, Json } from "../../parts/Code.js"
import { Facts, Section, State } from "../../parts/Labels.js"
import { Await, Empty } from "../../parts/States.js"

export const stateOf = ({ isPaused, outcome }: Running): string => (isPaused ? "waiting" : outcome)

/** A count without a total says little, and many servers send one only to show that they are alive. */
export const progressOf = ({ progress, total, message }: Running): string => {
  const count =
    progress !== undefined && (total ? `${number(progress)} of ${number(total)}` : !message && number(progress))
  return visible([count, message].filter(Boolean).join(" · "))
}

const withheld = {
  unjudged: "They are kept only once the rules have let the call through, since a rule may hide a part of them.",
  large: "They are over 32 KiB, and are kept only when the call ends."
}

const Parameters = ({ call: { params, modifiedParams, withheld: why } }: { readonly call: Running }) => {
  if (why !== undefined) return <p class="dim">The parameters are not shown. {withheld[why]}</p>
  return modifiedParams ? <Diff before={params} after={modifiedParams} /> : <Json value={params} />
}

const Standing = ({ call }: { readonly call: Running }) => {
  if (call.outcome === "lost") {
    return (
      <p class="problem">
        This call was lost: its Signalbox process died or stopped responding before the call ended.{" "}
        {call.withheld === "unjudged" ? "When last seen it had not been let through." : "It may have had its effect."}
      </p>
    )
  }
  if (!call.isPaused) return <p class="dim">This call is still running. Its answer appears here when it ends.</p>
  return (
    <p class="reason">
      This call waits for a person. <a href={hrefOf("pauses")}>Go to the pauses</a>
    </p>
  )
}

const Shown = ({ call, team }: { readonly call: Running; readonly team: boolean }) => (
  <>
    <div class="heading">
      <h2 class="mono">{nameOf(call)}</h2>
      <State is={stateOf(call)} />
      <span class="grow" />
      <button type="button" class="quiet" aria-label="Close" title="Close (Esc)" onClick={() => select(undefined)}>
        ✕
      </button>
    </div>
    <Standing call={call} />
    <Facts
      of={{
        Began: time(call.at),
        "So far": call.outcome === "running" && duration(call.durationMs),
        Client: call.client,
        "Asked by": call.origin === "model" && "a consulted model",
        Server: call.server,
        Principal: team && call.principal,
        Rules: call.rules.join(", ")
      }}
    />
    {call.parent && <a href={hrefOf("traffic", call.parent)}>Show the parent call</a>}
    {progressOf(call) && (
      <Section title="Progress">
        {Boolean(call.total) && <progress aria-label="Progress" value={call.progress} max={call.total} />}
        <p>{progressOf(call)}</p>
      </Section>
    )}
    <Section title={call.modifiedParams ? "Request, as changed" : "Request"}>
      <Parameters call={call} />
    </Section>
  </>
)

interface Props {
  readonly id: string
  readonly team: boolean
  /** Called each time that the call is found not to be running, since it may have entered the history. */
  readonly onAbsent: () => void
}

export const Unfinished = ({ id, team, onAbsent }: Props): JSX.Element => {
  const loaded = useLoad<ReadonlyArray<Running>>(withQuery("running", { id }), { every: 500 })
  const before = useRef(loaded.value)
  // A call that has just ended stays in sight while its entry loads.
  const call = loaded.value?.[0] ?? before.current?.[0]
  useEffect(() => {
    before.current = loaded.value
    if (loaded.value?.length === 0) onAbsent()
  }, [loaded.value])
  return (
    <Await loaded={loaded}>
      {() =>
        call ? (
          <Shown call={call} team={team} />
        ) : (
          <Empty title="This call is not running, and not in the history">
            It may be older than the history goes back, or have been made while the history was off.
            {team && " Other people's calls need the viewer role."}
          </Empty>
        )
      }
    </Await>
  )
}
