/** Text and JSON from tools and models. It is only ever put in text nodes. */
import { diffLines } from "diff"
import type { ComponentChildren, JSX } from "preact"
import { useMemo, useState } from "preact/hooks"
import { number, pretty, visible } from "../lib/format.js"
import { copy } from "../lib/toast.js"
import { Marked } from "./Marked.js"

export const shownAtFirst = 30_000
const diffMillis = 200

const jsonToken = /("(?:[^"\\]|\\.)*"(?:: )?|-?\d[\d.e+-]*|true|false|null)/

const classOf = (token: string) => {
  if (token.endsWith(": ")) return "key"
  return token.startsWith('"') ? "string" : "literal"
}

const coloured = (text: string): ComponentChildren =>
  text.length > shownAtFirst
    ? text
    : text.split(jsonToken).map((part, index) => (index % 2 ? <span class={classOf(part)}>{part}</span> : part))

interface Props {
  readonly text: string
  readonly isJson?: boolean
}

export const Code = ({ text, isJson }: Props): JSX.Element => {
  const [whole, setWhole] = useState<string>()
  const shown = whole === text ? text : text.slice(0, shownAtFirst)
  const content = useMemo(() => (isJson ? coloured(shown) : <Marked text={visible(shown)} />), [shown, isJson])
  return (
    <div class="code">
      <button type="button" class="copy" onClick={() => copy(text)}>
        Copy
      </button>
      <pre>{content}</pre>
      {shown.length < text.length && (
        <button type="button" class="more" onClick={() => setWhole(text)}>
          Show the other {number(text.length - shown.length)} characters
        </button>
      )}
    </div>
  )
}

export const Json = ({ value }: { readonly value: unknown }): JSX.Element => (
  <Code text={useMemo(() => pretty(value), [value])} isJson />
)

/** One value, with the lines that were taken out and put in. Where that takes too long, the one after the other. */
export const Diff = ({ before, after }: { readonly before: unknown; readonly after: unknown }): JSX.Element => {
  const parts = useMemo(() => {
    const [old, changed] = [`${pretty(before)}\n`, `${pretty(after)}\n`]
    return (
      diffLines(old, changed, { timeout: diffMillis }) ?? [
        { value: old, removed: true, added: false },
        { value: changed, removed: false, added: true }
      ]
    )
  }, [before, after])
  return (
    <div class="code diff">
      <pre>
        {parts.map(({ value, added, removed }) => {
          if (added) return <ins>{coloured(value)}</ins>
          const Tag = removed ? "del" : "div"
          return <Tag>{coloured(value)}</Tag>
        })}
      </pre>
    </div>
  )
}
