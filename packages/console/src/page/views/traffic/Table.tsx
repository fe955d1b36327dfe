import type { JSX } from "preact"
import { useLayoutEffect, useMemo } from "preact/hooks"
import { Cell, useCell } from "../../lib/cell.js"
import { duration, time, visible } from "../../lib/format.js"
import { useKeys } from "../../lib/keys.js"
import { select } from "../../lib/route.js"
import { useNarrow } from "../../lib/useNarrow.js"
import { nameOf } from "../../lib/waiting.js"
import { State, toneOf } from "../../parts/Labels.js"
import { List } from "../../parts/List.js"
import type { ViewProps } from "../View.js"
import { ancestorsOf, type Feed, isUnfinished, type Listed, partsOf, unfold } from "./feed.js"
import { progressOf, stateOf } from "./Unfinished.js"

type Ids = Cell<ReadonlySet<string>>

export const marked: Ids = new Cell<ReadonlySet<string>>(new Set())
const opened: Ids = new Cell<ReadonlySet<string>>(new Set())

const include = (ids: Ids, more: ReadonlyArray<string>) => ids.set(new Set([...ids.value, ...more]))

const toggle = (ids: Ids, id: string) => {
  const next = new Set(ids.value)
  if (!next.delete(id)) next.add(id)
  ids.set(next)
}

const keyOf = ({ id }: Listed) => id

const Name = ({ row, feed, isOpen }: { readonly row: Listed; readonly feed: Feed; readonly isOpen: boolean }) => {
  const depth = ancestorsOf(feed, row.id).length
  const folds = depth === 0 && partsOf(feed, row.id).length > 0
  const remark = (isUnfinished(row) && progressOf(row)) || visible(row.subject ?? "")
  return (
    <span class={row.tool ? "mono" : "mono dim"} style={{ paddingLeft: `${depth * 14}px` }}>
      {folds ? (
        // An option may hold no button. The arrow keys do the same.
        <span class={`twist ${isOpen ? "open" : "closed"}`} aria-hidden="true" onClick={() => toggle(opened, row.id)} />
      ) : (
        <span class="twist" />
      )}
      {nameOf(row)}
      {remark && <span class="dim"> {remark}</span>}
    </span>
  )
}

export const Table = ({ feed, me, item }: ViewProps & { readonly feed: Feed }): JSX.Element => {
  const [state, open, marks] = [useCell(feed.state), useCell(opened), useCell(marked)]
  const unfinished = useCell(feed.unfinished)
  const rows = useMemo(() => unfold(feed, open), [state, unfinished, open])
  const top = ancestorsOf(feed, item).at(-1)
  const isDated = new Date(state.rows.at(-1)?.at ?? 0).toDateString() !== new Date().toDateString()
  // A link may name a part that is folded away.
  useLayoutEffect(() => {
    if (top !== undefined && !open.has(top)) include(opened, [top])
  }, [item, top])
  useKeys({
    x: () => item && toggle(marked, item),
    ArrowRight: () => item && include(opened, [item]),
    ArrowLeft: () => (top ? select(top) : item && open.has(item) && toggle(opened, item))
  })
  const onClick = (row: Listed, { ctrlKey, metaKey, shiftKey }: MouseEvent) => {
    const [from, to] = [rows.findIndex(({ id }) => id === item), rows.indexOf(row)]
    if (shiftKey && from >= 0) include(marked, rows.slice(Math.min(from, to), Math.max(from, to) + 1).map(keyOf))
    else if (ctrlKey || metaKey) toggle(marked, row.id)
    return (shiftKey && from >= 0) || ctrlKey || metaKey
  }
  return (
    <List
      label="Traffic"
      layout={isDated ? "calls dated" : "calls"}
      headings={["Time", "Client", "Server", "Tool or method", "Took", "Outcome", "Rules"]}
      rows={rows}
      rowHeight={useNarrow() ? 44 : 26}
      keyOf={keyOf}
      selected={item}
      isMarked={({ id }) => marks.has(id)}
      onClick={onClick}
      onNearEnd={() => feed.readOlder()}
    >
      {(row) => (
        <>
          <span class="dim">{time(row.at)}</span>
          <span>
            {me.team && <span class="dim">{row.principal} </span>}
            {row.origin === "model" ? <i>model</i> : visible(row.client ?? "")}
          </span>
          <span>{row.server}</span>
          <Name row={row} feed={feed} isOpen={open.has(row.id)} />
          <span class="dim">{row.kind === "call" && row.outcome !== "lost" && duration(row.durationMs)}</span>
          <State is={isUnfinished(row) ? stateOf(row) : row.outcome} />
          <span>
            {row.rules.map((rule) => (
              <span key={rule} class={`tag ${row.outcome === "ok" ? "" : toneOf(row.outcome)}`}>
                {rule}
              </span>
            ))}
          </span>
        </>
      )}
    </List>
  )
}
