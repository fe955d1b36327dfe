/** What became of a turn's files. A long list is a tree, whose folders open. */
import { consultedOf, excerptsOf, withheldLabel } from "@signalbox/models/Receipt"
import { counted } from "@signalbox/shared/Wording"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import type { Turn } from "../../../api/Shapes.js"
import { number, visible } from "../../lib/format.js"

type Files = NonNullable<Turn["receipt"]>
type Listing = Files["sent"]

/** A file, or a folder whose files the turn did not keep by name. */
interface Entry {
  readonly path: string
  readonly count: number
}

const flatUpTo = 8

const filesIn = (entries: ReadonlyArray<Entry>) => entries.reduce((all, entry) => all + entry.count, 0)

/** By the next folder after the first `from` characters, which all of them share. */
const byFolder = (entries: ReadonlyArray<Entry>, from: number) => {
  const groups = new Map<string, Array<Entry>>()
  for (const entry of entries) {
    const folder = entry.path.slice(0, entry.path.indexOf("/", from) + 1) || entry.path
    const group = groups.get(folder) ?? []
    group.push(entry)
    groups.set(folder, group)
  }
  return [...groups]
}

const Leaf = ({ entry }: { readonly entry: Entry }) => (
  <div>
    {visible(entry.path)}
    {entry.count > 1 && <span class="dim"> ({counted(entry.count, "file")}, whose names were not kept)</span>}
  </div>
)

const Folder = ({ path, entries }: { readonly path: string; readonly entries: ReadonlyArray<Entry> }) => {
  const [isOpen, setOpen] = useState(false)
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {visible(path)} ({counted(filesIn(entries), "file")})
      </summary>
      {isOpen && <Tree entries={entries} from={path.length} />}
    </details>
  )
}

const Tree = ({ entries, from }: { readonly entries: ReadonlyArray<Entry>; readonly from: number }): JSX.Element => (
  <div class="tree">
    {byFolder(entries, from).map(([path, own]) =>
      entries.length > flatUpTo && own.length > 1 && path.length > from ? (
        <Folder key={path} path={path} entries={own} />
      ) : (
        own.map((entry) => <Leaf key={entry.path} entry={entry} />)
      )
    )}
  </div>
)

const entriesOf = ({ paths, folders = [] }: Listing): ReadonlyArray<Entry> =>
  [...paths.map((path) => ({ path, count: 1 })), ...folders].sort((a, b) => (a.path < b.path ? -1 : 1))

const none: Listing = { count: 0, paths: [] }

const changeOf = ({ change }: Files) =>
  change === undefined
    ? []
    : [
        { label: `Diff of ${change.label}, +${number(change.added)} −${number(change.removed)}`, ...change.files },
        { label: "Left out of the change for lack of room", ...(change.leftOut ?? none) }
      ]

export const Receipt = ({ receipt }: { readonly receipt: Files }): JSX.Element => {
  const groups = [
    ...changeOf(receipt),
    { label: receipt.onServer ? "Sent from the server's disk" : "Sent", ...receipt.sent },
    { label: "Sent in excerpts", ...excerptsOf(receipt) },
    { label: "Sent earlier", ...receipt.unchanged },
    { label: "Searchable", ...receipt.searchable },
    { label: "Looked into", ...consultedOf(receipt) },
    { label: "Seen in searches or history", ...(receipt.glimpsed ?? none) },
    ...receipt.withheld.map((group) => ({ label: withheldLabel(group), ...group })),
    ...(receipt.notes ?? []).map((group) => ({ label: `Note, ${group.note}`, ...group }))
  ].filter((group) => group.count > 0)
  return (
    <dl class="receipt">
      {groups.map((group) => (
        <div key={group.label}>
          <dt>
            {visible(group.label)} ({number(group.count)})
          </dt>
          <dd class="mono">
            <Tree entries={entriesOf(group)} from={0} />
            {group.more !== undefined && <span class="dim">and {number(group.more)} more</span>}
          </dd>
        </div>
      ))}
    </dl>
  )
}
