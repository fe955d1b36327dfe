import { counted } from "@signalbox/shared/Wording"
import type { JSX } from "preact"
import { useEffect, useState } from "preact/hooks"
import type { Entry } from "../../api/Shapes.js"
import { useCell } from "../lib/cell.js"
import { number } from "../lib/format.js"
import { useKeys } from "../lib/keys.js"
import { hrefOf, select, useParam } from "../lib/route.js"
import { useLoad } from "../lib/useLoad.js"
import { waiting } from "../lib/waiting.js"
import { Await, Empty, Loading } from "../parts/States.js"
import { Bar } from "./traffic/Bar.js"
import { Call } from "./traffic/Call.js"
import { type Feed, feedFor, maxRows, type State } from "./traffic/feed.js"
import { marked, Table } from "./traffic/Table.js"
import { Unfinished } from "./traffic/Unfinished.js"
import type { ViewProps } from "./View.js"

const Detail = ({ id, team }: { readonly id: string; readonly team: boolean }) => {
  const [tries, setTries] = useState(0)
  const ended = useLoad<Entry>(`traffic/${encodeURIComponent(id)}`, { stamp: tries })
  return (
    <aside class="detail" aria-label="Call">
      {ended.status === 404 ? (
        <Unfinished key={id} id={id} team={team} onAbsent={() => setTries(tries + 1)} />
      ) : (
        <Await loaded={ended}>{(call) => <Call key={call.id} call={call} team={team} />}</Await>
      )}
    </aside>
  )
}

const Nothing = ({ state, isFiltered }: { readonly state: State; readonly isFiltered: boolean }) => {
  if (state.hasOlder) return <Loading />
  if (isFiltered) {
    return (
      <Empty title={state.problem ? "The filter cannot be used" : "No call matches"}>
        A filter sees <code>tool</code>, <code>server</code>, <code>client</code>, <code>method</code>,{" "}
        <code>args</code>, <code>text</code>, <code>outcome</code>, <code>duration</code>, <code>rules</code> and more,
        as in <code>tool.contains('write')</code>.
      </Empty>
    )
  }
  return (
    <Empty title="No traffic yet">
      Calls appear here as they are made. <a href={hrefOf("try")}>Try a tool</a>, or connect your agent with{" "}
      <code>signalbox init</code>. Nothing is kept while the config has <code>"history": false</code>.
    </Empty>
  )
}

/** How many running calls each process reports. */
const maxRunning = 200

const Status = ({ feed, marks }: { readonly feed: Feed; readonly marks: number }) => {
  const { rows, hasOlder } = useCell(feed.state)
  const open = [...useCell(feed.unfinished).values()].filter((call) => call.outcome === "running")
  const running = open.filter((call) => !call.isPaused)
  const paused = useCell(waiting)?.length ?? 0
  return (
    <p class="status">
      {counted(rows.length, "row")}
      {hasOlder && (rows.length < maxRows ? ", and older ones as you scroll" : ". Filter to reach older ones")}
      {running.length > 0 && ` · ${number(running.length)} running`}
      {open.length >= maxRunning && ` · More may be running: only the ${maxRunning} oldest of a process are listed`}
      {marks > 0 && ` · ${number(marks)} marked`}
      {paused > 0 && " · "}
      {paused > 0 && <a href={hrefOf("pauses")}>{number(paused)} paused</a>}
    </p>
  )
}

export const Traffic = ({ me, item }: ViewProps): JSX.Element => {
  const feed = feedFor(useParam("filter"), me.roles.join())
  const [state, unfinished, marks] = [useCell(feed.state), useCell(feed.unfinished), useCell(marked)]
  useEffect(() => {
    const stop = new AbortController()
    void feed.follow(stop.signal)
    return () => stop.abort()
  }, [feed])
  useKeys({ Escape: () => (marks.size > 0 ? marked.set(new Set()) : select(undefined)) })
  return (
    <>
      <Bar chosen={marks.size > 0 || item === undefined ? [...marks] : [item]} feed={feed} />
      {state.problem && (
        <p class="problem filter-problem" role="alert">
          {state.problem}
        </p>
      )}
      <div class="traffic">
        {state.rows.length + unfinished.size > 0 ? (
          <Table key={feed.filter} feed={feed} me={me} item={item} />
        ) : (
          <Nothing state={state} isFiltered={feed.filter !== ""} />
        )}
        {item && <Detail id={item} team={me.team} />}
      </div>
      <Status feed={feed} marks={marks.size} />
    </>
  )
}
