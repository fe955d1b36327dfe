/** Approving, editing, rejecting or mocking one pause. */
import type { JSX } from "preact"
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks"
import type { Decision, Pause } from "../../api/Shapes.js"
import { json, messageOf } from "../lib/api.js"
import { pretty } from "../lib/format.js"
import { modKey, useKeys } from "../lib/keys.js"
import { Json } from "../parts/Code.js"
import { Editor, parseObject } from "../parts/Editor.js"
import { Section } from "../parts/Labels.js"

interface Subject {
  readonly title: string
  readonly value: unknown
  /** The field of a `Resume` that replaces it, if it can be edited. */
  readonly field?: "args" | "result"
}

/** The part of a paused message that a person judges. */
export const subjectOf = ({ phase, method, args, params, result, error }: Pause): Subject => {
  if (phase === "response") return { title: result ? "Result" : "Error", value: result ?? error, field: "result" }
  const hasArguments = method === "tools/call" || method === "prompts/get"
  return hasArguments ? { title: "Arguments", value: args, field: "args" } : { title: "Parameters", value: params }
}

const drafts = {
  edit: { title: "Edit", action: "Approve as edited" },
  reject: { title: "What the agent is told", action: "Reject" },
  mock: { title: "The answer that the agent gets", action: "Send the mock" }
}

type Mode = keyof typeof drafts

const mockOf = ({ method }: Pause) => (method === "tools/call" ? { content: [{ type: "text", text: "" }] } : {})

interface DraftProps {
  readonly pause: Pause
  readonly mode: Mode
  readonly onSend: (decision: Decision) => void
  readonly onCancel: () => void
}

const Draft = ({ pause, mode, onSend, onCancel }: DraftProps) => {
  const { title: subject, value, field = "args" } = subjectOf(pause)
  const [text, setText] = useState(() => (mode === "reject" ? "" : pretty(mode === "edit" ? value : mockOf(pause))))
  const parsed = useMemo(() => (mode === "reject" ? undefined : parseObject(text)), [text])
  const area = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => area.current?.focus(), [])
  const send = () => {
    if (parsed === undefined) onSend({ _tag: "Reject", reason: text.trim() || undefined })
    else if (parsed.value === undefined) area.current?.focus()
    else onSend(mode === "mock" ? { _tag: "Mock", result: parsed.value } : { _tag: "Resume", [field]: parsed.value })
  }
  useKeys({ "Mod+Enter": send, Escape: onCancel })
  const title = mode === "edit" ? subject : drafts[mode].title
  return (
    <>
      <Section title={title}>
        <Editor label={title} text={text} problem={parsed?.problem} onInput={setText} field={area} />
      </Section>
      <div class="actions">
        <button
          type="button"
          class={mode === "reject" ? "danger" : "primary"}
          disabled={!!parsed?.problem}
          onClick={send}
        >
          {drafts[mode].action} <kbd>{modKey}+↵</kbd>
        </button>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </>
  )
}

interface ChoicesProps {
  readonly canEdit: boolean
  readonly onApprove: () => void
  readonly onDraft: (mode: Mode) => void
}

const Choices = ({ canEdit, onApprove, onDraft }: ChoicesProps) => {
  const draft = (mode: Mode) => () => onDraft(mode)
  useKeys({
    a: ({ repeat }) => repeat || onApprove(),
    e: canEdit && draft("edit"),
    r: draft("reject"),
    m: draft("mock")
  })
  return (
    <div class="actions">
      <button type="button" class="primary" onClick={onApprove}>
        Approve <kbd>a</kbd>
      </button>
      <button type="button" disabled={!canEdit} onClick={draft("edit")}>
        Edit <kbd>e</kbd>
      </button>
      <button type="button" onClick={draft("reject")}>
        Reject <kbd>r</kbd>
      </button>
      <button type="button" onClick={draft("mock")}>
        Mock <kbd>m</kbd>
      </button>
    </div>
  )
}

export const Decide = ({ pause }: { readonly pause: Pause }): JSX.Element => {
  const [mode, setMode] = useState<Mode>()
  const [problem, setProblem] = useState<string>()
  const isSent = useRef(false)
  const { title, value, field } = subjectOf(pause)
  const send = (body: Decision) => {
    if (isSent.current) return
    isSent.current = true
    json(`pauses/${pause.id}`, { body }).catch((error) => {
      isSent.current = false
      setProblem(messageOf(error))
    })
  }
  return (
    <>
      {pause.phase === "response" && (
        <Section title="The call that has run">
          <Json value={pause.params} />
        </Section>
      )}
      {mode !== "edit" && (
        <Section title={title}>
          <Json value={value} />
        </Section>
      )}
      {!pause.mayDecide && (
        <p class="dim">Another person decides this one: it needs the approver role, or admin for your own.</p>
      )}
      {mode && <Draft pause={pause} mode={mode} onSend={send} onCancel={() => setMode(undefined)} />}
      {pause.mayDecide && !mode && (
        <Choices canEdit={!!field} onApprove={() => send({ _tag: "Resume" })} onDraft={setMode} />
      )}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
    </>
  )
}
