import type { JSX } from "preact"
import { useMemo, useState } from "preact/hooks"
import type { Pause, PauseRow } from "../../api/Shapes.js"
import { useCell } from "../lib/cell.js"
import { ago, number, span, time, visible } from "../lib/format.js"
import { hrefOf } from "../lib/route.js"
import { useLoad, useNow } from "../lib/useLoad.js"
import { nameOf, waiting } from "../lib/waiting.js"
import { Diff, Json } from "../parts/Code.js"
import { Facts, Section, State } from "../parts/Labels.js"
import { List, useChosen } from "../parts/List.js"
import { Await, Empty, Loading } from "../parts/States.js"
import { Decide, subjectOf } from "./Decide.js"
import type { ViewProps } from "./View.js"

const keyOf = ({ id }: PauseRow) => id

const lastPartOf = (project: string) => project.split(/[/\\]/).at(-1) || project

const Notify = () => {
  const [permission, setPermission] = useState(globalThis.Notification?.permission)
  if (permission !== "default")
    return <span class="dim">Notifications are {permission === "granted" ? "on" : "off"}</span>
  return (
    <button type="button" onClick={() => Notification.requestPermission().then(setPermission)}>
      Notify me
    </button>
  )
}

const Ending = ({ pause }: { readonly pause: Pause }) => {
  const { decision } = pause
  const { title, value } = subjectOf(pause)
  const edited = decision?._tag === "Resume" ? (decision.args ?? decision.result) : undefined
  return (
    <>
      <Section title={edited ? `${title}, as edited` : title}>
        {edited ? <Diff before={value} after={edited} /> : <Json value={value} />}
      </Section>
      {decision?._tag === "Mock" && (
        <Section title="Mocked answer">
          <Json value={decision.result} />
        </Section>
      )}
      <p>
        <a href={hrefOf("traffic", pause.call)}>Find this call in the traffic</a>
      </p>
    </>
  )
}

const Details = ({ pause, team }: { readonly pause: Pause; readonly team: boolean }) => {
  const now = useNow()
  const isWaiting = pause.status === "waiting"
  return (
    <>
      <div class="heading">
        <h2 class="mono">{nameOf(pause)}</h2>
        <State is={pause.status} />
      </div>
      {pause.reason && <p class="reason">{visible(pause.reason)}</p>}
      <Facts
        of={{
          Rule: pause.rule,
          Held: `${pause.phase} at ${time(pause.createdAt)}`,
          "Expires in": isWaiting && span(pause.expiresAt - now),
          Client: pause.client,
          "Asked by": pause.origin === "model" && "a consulted model",
          Project: pause.project && visible(pause.project),
          Server: pause.server,
          "Server is": pause.target && visible(pause.target),
          Principal: team && pause.principal,
          "Decided by": pause.decidedBy,
          Reason: pause.decision?._tag === "Reject" && pause.decision.reason
        }}
      />
      {pause.detached && (
        <p class="dim">No call is waiting. The decision counts when the agent sends this call again.</p>
      )}
      {isWaiting ? <Decide pause={pause} /> : <Ending pause={pause} />}
    </>
  )
}

const Detail = ({
  id,
  isWaiting,
  team
}: {
  readonly id: string
  readonly isWaiting: boolean
  readonly team: boolean
}) => (
  <Await loaded={useLoad<Pause>(`pauses/${encodeURIComponent(id)}`, { stamp: isWaiting })}>
    {(pause) => <Details key={pause.id} pause={pause} team={team} />}
  </Await>
)

const nothing = (
  <Empty title="Nothing is waiting">
    A rule with <code>"action": "pause"</code> holds a call here until you approve it. To get one, pick a call in the{" "}
    <a href={hrefOf("traffic")}>traffic</a> and press <kbd>p</kbd>.
  </Empty>
)

export const Pauses = ({ me, item }: ViewProps): JSX.Element => {
  const [open, now] = [useCell(waiting), useNow()]
  const ended = useLoad<ReadonlyArray<PauseRow>>("pauses/ended", { stamp: open }).value
  const rows = useMemo(() => {
    const over = new Set(ended?.map(keyOf))
    return [...(open ?? []).filter(({ id }) => !over.has(id)), ...(ended ?? [])]
  }, [open, ended])
  // The selection never moves by itself, so a key meant for one pause cannot decide the next.
  const isWaiting = useChosen(open ?? [], keyOf, item) !== undefined
  if (open === undefined) return <Loading />
  if (rows.length === 0 && item === undefined) return ended ? nothing : <Loading />
  return (
    <div class="split">
      <div class="side">
        <div class="bar">
          <span class="grow">{open.length === 0 ? "None" : number(open.length)} waiting</span>
          <Notify />
        </div>
        <List label="Pauses" layout="cards" rows={rows} rowHeight={52} keyOf={keyOf} selected={item}>
          {(row) => (
            <>
              <b class="mono">{nameOf(row)}</b>
              <State is={row.status} />
              <span class="dim">
                {me.team && `${row.principal} `}
                {!me.team && row.project && <span title={row.project}>{visible(lastPartOf(row.project))} </span>}
                <span class="mono">{visible(row.preview)}</span>
              </span>
              <span class="dim">{row.endedAt ? ago(row.endedAt, now) : `${span(row.expiresAt - now)} left`}</span>
            </>
          )}
        </List>
      </div>
      <div class="detail">{item ? <Detail id={item} isWaiting={isWaiting} team={me.team} /> : nothing}</div>
    </div>
  )
}
