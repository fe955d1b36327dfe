import { counted } from "@signalbox/shared/Wording"
import type { JSX } from "preact"
import { useLayoutEffect, useState } from "preact/hooks"
import { maxMarked } from "../../../api/constants.js"
import { messageOf, request } from "../../lib/api.js"
import { Cell } from "../../lib/cell.js"
import { number } from "../../lib/format.js"
import { useKeys } from "../../lib/keys.js"
import { go, useParam } from "../../lib/route.js"
import { tell } from "../../lib/toast.js"
import type { Feed } from "./feed.js"
import { marked } from "./Table.js"

const presets = { Tools: "tool != ''", Errors: "!(outcome in ['ok', 'running']) || isError", Rules: "size(rules) > 0" }

const markedUnder = new Cell("")

/** What was marked under another filter may no longer be in sight, and must not be exported unseen. */
const dropMarks = (filter: string) => {
  if (filter !== markedUnder.value) marked.set(new Set())
  markedUnder.set(filter)
}

/** A tape begins with one short line that is its header. */
const isEmpty = async (tape: Blob) => !(await tape.slice(0, 4096).text()).trimEnd().includes("\n")

const download = async (ids: ReadonlyArray<string>, filter: string) => {
  if (ids.length > maxMarked) return tell(`Mark ${number(maxMarked)} calls at most, or choose them with a filter.`)
  try {
    const body = ids.length > 0 ? { ids } : { filter }
    const tape = await (await request("tape", { body })).blob()
    if (await isEmpty(tape))
      return tell("Nothing was saved: the history has no such call. A call enters it when it ends.")
    const href = URL.createObjectURL(tape)
    Object.assign(document.createElement("a"), { href, download: "signalbox.tape.jsonl" }).click()
    setTimeout(() => URL.revokeObjectURL(href), 60_000)
    tell("Saved. Play it with: signalbox replay signalbox.tape.jsonl")
  } catch (error) {
    tell(`Nothing was saved. ${messageOf(error)}`)
  }
}

interface Props {
  /** The calls to export. Without any, it is all that the filter matches. */
  readonly chosen: ReadonlyArray<string>
  readonly feed: Feed
}

export const Bar = ({ chosen, feed }: Props): JSX.Element => {
  const applied = useParam("filter")
  const [text, setText] = useState(applied)
  useLayoutEffect(() => setText(applied), [applied])
  useLayoutEffect(() => dropMarks(applied), [applied])
  const applyFilter = (filter: string) => {
    if (filter !== applied) go("traffic", undefined, { filter })
  }
  const save = () => {
    if (chosen.some((id) => feed.unfinished.value.has(id) && !feed.byId.has(id))) {
      return tell("Nothing was saved: a call that is running or lost has no answer to put on a tape.")
    }
    if (text.trim() === applied.trim()) return download(chosen, applied)
    // The field and the list disagree, so neither says what would be saved.
    applyFilter(text.trim())
    return tell("Nothing was saved yet. The filter is now applied: check the list, and export again.")
  }
  useKeys({ e: ({ repeat }) => repeat || save() })
  const submit = (event: Event) => {
    event.preventDefault()
    applyFilter(text.trim())
    document.querySelector<HTMLElement>("[role=listbox]")?.focus()
  }
  const unmarked = applied ? "the matches" : "all"
  return (
    <form class="bar" onSubmit={submit}>
      <input
        type="search"
        class="filter"
        aria-label="Filter"
        placeholder="Filter in CEL, then Enter: server == 'db' && duration > 100"
        spellcheck={false}
        maxLength={4000}
        value={text}
        onInput={({ currentTarget: { value } }) => {
          setText(value)
          if (value === "") applyFilter("")
        }}
      />
      {Object.entries(presets).map(([name, condition]) => (
        <button
          key={name}
          type="button"
          title={condition}
          aria-pressed={applied === condition}
          onClick={() => applyFilter(applied === condition ? "" : condition)}
        >
          {name}
        </button>
      ))}
      <button type="button" class="export" title="Save as a tape" onClick={save}>
        Export {chosen.length > 0 ? counted(chosen.length, "call") : unmarked} <kbd>e</kbd>
      </button>
    </form>
  )
}
