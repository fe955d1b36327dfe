/** A list that draws only the rows in sight, and moves by the keyboard. */
import type { ComponentChildren, JSX } from "preact"
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks"
import { useKeys } from "../lib/keys.js"
import { select } from "../lib/route.js"

interface Props<Row> {
  readonly label: string
  /** Names the CSS class that lays out a row. */
  readonly layout: string
  readonly headings?: ReadonlyArray<string>
  readonly rows: ReadonlyArray<Row>
  readonly rowHeight: number
  readonly keyOf: (row: Row) => string
  readonly selected: string | undefined
  readonly isMarked?: (row: Row) => boolean
  /** Takes a click in the place of selecting, if it returns true. */
  readonly onClick?: (row: Row, event: MouseEvent) => boolean
  /** The key that `j` goes to, if not that of the row below. */
  readonly next?: string | undefined
  readonly onNearEnd?: () => void
  readonly children: (row: Row) => ComponentChildren
}

const overscan = 12
const nearEnd = 500

const useViewport = () => {
  const ref = useRef<HTMLDivElement>(null)
  const [{ top, height }, setView] = useState({ top: 0, height: innerHeight })
  const measure = () => ref.current && setView({ top: ref.current.scrollTop, height: ref.current.clientHeight })
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure)
    if (ref.current) observer.observe(ref.current)
    return () => observer.disconnect()
  }, [])
  return { ref, top, height, measure }
}

/** Scrolls so that a person keeps their place, and so that the selected row is in sight. */
const usePlace = <Row,>(
  { rows, rowHeight, keyOf, selected }: Props<Row>,
  index: number,
  { ref, measure }: ReturnType<typeof useViewport>
) => {
  // Rows that arrive above do not move what a person is reading. At the very top, they push it down.
  const before = useRef(rows)
  useLayoutEffect(() => {
    const [box, earlier] = [ref.current, before.current]
    before.current = rows
    const was = Math.floor((box?.scrollTop ?? 0) / rowHeight)
    const anchor = earlier[was]
    if (!box?.scrollTop || anchor === undefined) return
    const is = rows.findIndex((row) => keyOf(row) === keyOf(anchor))
    if (is < 0 || is === was) return
    box.scrollTop += (is - was) * rowHeight
    measure()
  }, [rows])

  useLayoutEffect(() => {
    const box = ref.current
    if (!box || index < 0) return
    box.scrollTop = Math.max(Math.min(box.scrollTop, index * rowHeight), (index + 1) * rowHeight - box.clientHeight)
    measure()
  }, [selected, index < 0])
}

const drawRow = <Row,>(list: Props<Row>, row: Row, at: number) => (
  // biome-ignore lint/a11y/useKeyWithClickEvents: the keys are those of the whole list
  <div
    id={`row-${at}`}
    class={list.isMarked?.(row) ? "row marked" : "row"}
    style={{ height: `${list.rowHeight}px` }}
    role="option"
    tabIndex={-1}
    aria-selected={list.keyOf(row) === list.selected}
    aria-posinset={at + 1}
    aria-setsize={list.rows.length}
    onClick={(event) => list.onClick?.(row, event) || select(list.keyOf(row))}
  >
    {list.children(row)}
  </div>
)

/** Scrolling leaves the list's props as they are, so it draws only the rows that come into sight. */
const Option = <Row,>({ list, row, at }: { readonly list: Props<Row>; readonly row: Row; readonly at: number }) =>
  useMemo(() => drawRow(list, row, at), [list, row, at])

export const List = <Row,>(props: Props<Row>): JSX.Element => {
  const { rows, rowHeight, keyOf, selected } = props
  const viewport = useViewport()
  const { ref, top, height, measure } = viewport
  const index = useMemo(() => (selected ? rows.findIndex((row) => keyOf(row) === selected) : -1), [rows, selected])
  const first = Math.max(0, Math.floor(top / rowHeight) - overscan)
  const last = Math.min(rows.length, Math.ceil((top + height) / rowHeight) + overscan)

  usePlace(props, index, viewport)
  useLayoutEffect(() => {
    if (last + nearEnd >= rows.length) props.onNearEnd?.()
  }, [last, rows])

  const move = (to: number) => () => {
    const row = rows[Math.max(0, Math.min(to, rows.length - 1))]
    if (row !== undefined) select(keyOf(row))
  }
  const next = props.next === undefined ? move(index + 1) : () => select(props.next)
  const previous = move(index - 1)
  useKeys({ j: next, ArrowDown: next, k: previous, ArrowUp: previous, g: move(0), G: move(rows.length) })

  return (
    <div class={`list ${props.layout}`}>
      {props.headings && (
        <div class="row headings" aria-hidden="true">
          {props.headings.map((heading) => (
            <span key={heading}>{heading}</span>
          ))}
        </div>
      )}
      <div
        class="rows"
        ref={ref}
        onScroll={measure}
        role="listbox"
        tabIndex={0}
        aria-label={props.label}
        aria-activedescendant={index >= first && index < last ? `row-${index}` : undefined}
      >
        <div style={{ height: `${rows.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
          {rows.slice(first, last).map((row, offset) => (
            <Option key={keyOf(row)} list={props} row={row} at={first + offset} />
          ))}
        </div>
      </div>
    </div>
  )
}

/** The row that `item` names. Without one it selects the first, so that later arrivals do not take its place. */
export const useChosen = <Row,>(
  rows: ReadonlyArray<Row>,
  keyOf: (row: Row) => string,
  item: string | undefined
): Row | undefined => {
  const [first] = rows
  useLayoutEffect(() => {
    if (item === undefined && first !== undefined) select(keyOf(first))
  }, [item, first])
  return rows.find((row) => keyOf(row) === item)
}
