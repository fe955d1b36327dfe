import type { JSX } from "preact"
import { useMemo, useRef, useState } from "preact/hooks"
import type { Pause, PauseRow } from "../../api/Shapes.js"
import { useCell } from "../lib/cell.js"
import { ago, number, span, time, visible } from "../lib/format.js"
import { hrefOf } from "../lib/route.js"
import { useLoad, useNow } from "../lib/useLoad.js"
import { nameOf, waiting } from "../lib/waiting.js"
import { Facts, State } from "../parts/Labels.js"
import { List, useChosen } from "../parts/List.js"
import { Await, Empty, Loading } from "../parts/States.js"
import { Decide } from "./pauses/Decide.js"
import { drafts } from "./pauses/drafts.js"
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
      <Decide key="decide" pause={pause} />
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

/** A pause that ends moves down among the ended ones. From there, `j` goes on with those that wait. */
const useNextWaiting = (open: ReadonlyArray<PauseRow>, item: string | undefined): string | undefined => {
  const written = useCell(drafts)
  const seenWaiting = useRef<PauseRow>(undefined)
  const last = [...open, seenWaiting.current].find((row) => row?.id === item)
  seenWaiting.current = last
  const undecided = open.filter(({ id }) => !written.get(id)?.isSent)
  if (last === undefined || undecided.includes(last)) return undefined
  return (undecided.find(({ createdAt }) => createdAt >= last.createdAt) ?? undecided[0])?.id
}

export const Pauses = ({ me, item }: ViewProps): JSX.Element => {
  const [open, now] = [useCell(waiting), useNow()]
  const ended = useLoad<ReadonlyArray<PauseRow>>("pauses/ended", { stamp: open }).value
  const rows = useMemo(() => {
    const over = new Set(ended?.map(keyOf))
    return [...(open ?? []).filter(({ id }) => !over.has(id)), ...(ended ?? [])]
  }, [open, ended])
  // The selection never moves by itself, so a key meant for one pause cannot decide the next.
  const isWaiting = useChosen(open ?? [], keyOf, item) !== undefined
  const next = useNextWaiting(open ?? [], item)
  const written = useCell(drafts)
  if (open === undefined) return <Loading />
  if (rows.length === 0 && item === undefined) return ended ? nothing : <Loading />
  return (
    <div class="split">
      <div class="side steady">
        <div class="bar">
          <span class="grow">{open.length === 0 ? "None" : number(open.length)} waiting</span>
          <Notify />
        </div>
        <List label="Pauses" layout="cards" rows={rows} rowHeight={52} keyOf={keyOf} selected={item} next={next}>
          {(row) => (
            <>
              <b class="mono">{nameOf(row)}</b>
              <State is={row.status} />
              <span class="dim">
                {written.get(row.id)?.mode && <span class="tag">draft</span>}{" "}
                {me.team && <span class="who">{row.principal}</span>}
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
