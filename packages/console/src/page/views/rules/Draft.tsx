/** A rule that is not in the config, and what it would have done to the history. */

import { counted } from "@signalbox/shared/Wording"
import type { JSX } from "preact"
import { useEffect, useState } from "preact/hooks"
import type { Trial } from "../../../api/Shapes.js"
import { json, messageOf } from "../../lib/api.js"
import { Cell, useCell } from "../../lib/cell.js"
import { number, time, visible } from "../../lib/format.js"
import { go, hrefOf } from "../../lib/route.js"
import { copy } from "../../lib/toast.js"
import type { Loaded } from "../../lib/useLoad.js"
import { nameOf } from "../../lib/waiting.js"
import { Editor } from "../../parts/Editor.js"
import { Section, toneOf } from "../../parts/Labels.js"

export const draftKey = "draft"

const draft = new Cell(`{
  "name": "writes",
  "when": "!readOnly",
  "action": "pause"
}`)

export const editDraft = (text: string): void => {
  draft.set(text)
  go("rules", draftKey)
}

const typingMillis = 400

/** The trial of `text`, a moment after it last changed. It is empty meanwhile, and never that of another text. */
export const useTrial = (text: string): Loaded<Trial> => {
  const [state, setState] = useState<Loaded<Trial> & { readonly text?: string }>({})
  useEffect(() => {
    const stop = new AbortController()
    const send = () =>
      json<Trial>("rules/trial", { body: { text }, signal: stop.signal }).then(
        (value) => setState({ text, value }),
        (error) => stop.signal.aborted || setState({ text, error: messageOf(error), status: error?.status })
      )
    const timer = setTimeout(send, typingMillis)
    return () => {
      clearTimeout(timer)
      stop.abort()
    }
  }, [text])
  return state.text === text ? state : {}
}

export const Summary = ({ trial: { value, error } }: { readonly trial: Loaded<Trial> }): JSX.Element => {
  if (error !== undefined) {
    return (
      <p class="problem" role="alert">
        {visible(error)}
      </p>
    )
  }
  if (value === undefined) return <p class="dim">Trying it on the history…</p>
  return (
    <>
      <p role="status">
        It would have acted on {number(value.acted)} of the last {counted(value.tried, "message")}.
      </p>
      {value.failed > 0 && (
        <p class="problem">
          Its condition has no answer for {counted(value.failed, "message")}, which it would refuse.
        </p>
      )}
    </>
  )
}

const Messages = ({ trial: { messages, acted, failed } }: { readonly trial: Trial }) => (
  <Section title={messages.length < acted + failed ? `The newest ${messages.length}` : "Messages"}>
    {messages.map((message) => (
      <div key={message.id}>
        <p class="heading">
          <a href={hrefOf("traffic", message.id)}>{time(message.at)}</a>
          <b class="mono">{nameOf(message)}</b>
          {message.verdicts.map(({ rule, action, phase, reason }) => (
            <span key={rule}>
              <span class={`tag ${toneOf(action)}`}>{action}</span> {visible(rule)}
              {phase === "response" && ", on the response"}
              {reason && <span class="dim"> · {visible(reason)}</span>}
            </span>
          ))}
        </p>
        <p class="description mono">{visible(message.preview)}</p>
      </div>
    ))}
  </Section>
)

export const Draft = (): JSX.Element => {
  const text = useCell(draft)
  const trial = useTrial(text)
  return (
    <>
      <div class="heading">
        <h2>Try a draft</h2>
        <span class="grow" />
        <button type="button" onClick={() => copy(text)}>
          Copy the draft
        </button>
      </div>
      <p class="dim">
        Write a rule or a list of them, as in the config. It is tried alone, and nothing runs or is saved. The history
        has no secrets, <code>roles</code>, <code>claims</code> or <code>annotations</code> for it to match.
      </p>
      <Editor label="Draft" text={text} onInput={(next) => draft.set(next)} />
      <Summary trial={trial} />
      {trial.value !== undefined && trial.value.messages.length > 0 && <Messages trial={trial.value} />}
    </>
  )
}
