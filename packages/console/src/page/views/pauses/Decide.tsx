/** Approving, editing, rejecting or mocking one pause, and what became of it. */
import type { JSX, RefObject } from "preact"
import { useLayoutEffect, useMemo, useRef } from "preact/hooks"
import type { Pause } from "../../../api/Shapes.js"
import { useCell } from "../../lib/cell.js"
import { pretty, visible } from "../../lib/format.js"
import { isAmidTyping, modKey, useKeys } from "../../lib/keys.js"
import { hrefOf } from "../../lib/route.js"
import { tell } from "../../lib/toast.js"
import { Diff, Json } from "../../parts/Code.js"
import { Editor, parseObject } from "../../parts/Editor.js"
import { Section } from "../../parts/Labels.js"
import { type Draft, decide, drafts, type Mode, update } from "./drafts.js"
import { mockOf, withContent } from "./mock.js"

interface Subject {
  readonly title: string
  readonly value: unknown
  /** The field of a `Resume` that replaces it, if it can be edited. */
  readonly field?: "args" | "result"
}

/** The part of a paused message that a person judges. */
const subjectOf = ({ phase, method, args, params, result, error }: Pause): Subject => {
  if (phase === "response") return { title: result ? "Result" : "Error", value: result ?? error, field: "result" }
  const hasArguments = method === "tools/call" || method === "prompts/get"
  return hasArguments ? { title: "Arguments", value: args, field: "args" } : { title: "Parameters", value: params }
}

const endingOf = ({ status, decidedBy }: Pause) => {
  if (status === "expired") return "This pause has expired."
  const verb = status === "resumed" ? "approved" : status
  return `This pause was ${verb}${decidedBy ? ` by ${visible(decidedBy)}` : ""}.`
}

const boxes = {
  edit: { title: "Your edit", action: "Approve as edited" },
  reject: { title: "What the agent is told", action: "Reject" },
  mock: { title: "The answer that the agent gets", action: "Send the mock" }
}

const startingText = (pause: Pause, mode: Mode) => {
  if (mode === "reject") return ""
  return pretty(mode === "edit" ? subjectOf(pause).value : mockOf(pause))
}

interface BoxProps {
  readonly pause: Pause
  readonly mode: Mode
  readonly draft: Draft
  readonly area: RefObject<HTMLTextAreaElement | null>
}

/** It stays, with its focus, when the pause ends. Were it to go, the rest of a sentence would be taken for shortcuts. */
const Box = ({ pause, mode, draft: { texts, isSent }, area }: BoxProps) => {
  const { title: subject, field = "args" } = subjectOf(pause)
  const start = useMemo(() => startingText(pause, mode), [pause.id, mode])
  const text = texts?.[mode] ?? start
  const parsed = useMemo(() => (mode === "reject" ? undefined : parseObject(text)), [mode, text])
  const isWaiting = pause.status === "waiting"
  const send = () => {
    if (!isWaiting) return
    if (parsed === undefined) void decide(pause, { _tag: "Reject", reason: text.trim() || undefined })
    else if (parsed.value === undefined) area.current?.focus()
    else if (mode === "mock") void decide(pause, { _tag: "Mock", result: withContent(parsed.value) })
    else void decide(pause, { _tag: "Resume", [field]: parsed.value })
  }
  const write = (written: string | undefined) => update(pause.id, { texts: { ...texts, [mode]: written } })
  const close = () => update(pause.id, { mode: undefined })
  const discard = () => {
    write(undefined)
    close()
  }
  useKeys({ "Mod+Enter": send, Escape: close })
  const title = mode === "edit" && isWaiting ? subject : boxes[mode].title
  return (
    <>
      <Section title={title}>
        <Editor label={title} text={text} problem={parsed?.problem} onInput={write} field={area} />
        {mode === "mock" && pause.outputSchema && (
          <p class="dim">
            <code>structuredContent</code> must fit the tool's output schema. An empty <code>content</code> gets it as
            text.
          </p>
        )}
        {!isWaiting && !isSent && (
          <p class="reason" role="alert">
            {endingOf(pause)} What you wrote was not sent, and stays here for you to copy.
          </p>
        )}
      </Section>
      <div class="actions">
        <button
          type="button"
          class={mode === "reject" ? "danger" : "primary"}
          disabled={!isWaiting || !!parsed?.problem}
          onClick={send}
        >
          {boxes[mode].action} <kbd>{modKey}+↵</kbd>
        </button>
        <button type="button" onClick={discard}>
          {isWaiting ? "Cancel" : "Discard"}
        </button>
      </div>
    </>
  )
}

interface ChoicesProps {
  readonly canEdit: boolean
  readonly onApprove: () => void
  readonly onOpen: (mode: Mode) => void
}

const Choices = ({ canEdit, onApprove, onOpen }: ChoicesProps) => (
  <div class="actions">
    <button type="button" class="primary" onClick={onApprove}>
      Approve <kbd>a</kbd>
    </button>
    <button type="button" disabled={!canEdit} onClick={() => onOpen("edit")}>
      Edit <kbd>e</kbd>
    </button>
    <button type="button" onClick={() => onOpen("reject")}>
      Reject <kbd>r</kbd>
    </button>
    <button type="button" onClick={() => onOpen("mock")}>
      Mock <kbd>m</kbd>
    </button>
  </div>
)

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

export const Decide = ({ pause }: { readonly pause: Pause }): JSX.Element => {
  const draft = useCell(drafts).get(pause.id) ?? {}
  const { mode, problem } = draft
  const { title, value, field } = subjectOf(pause)
  const isWaiting = pause.status === "waiting"

  // A box takes the focus when it is asked for. One that a person comes back to does not, or j would be typed in it.
  const area = useRef<HTMLTextAreaElement>(null)
  const wantsFocus = useRef(false)
  useLayoutEffect(() => {
    if (wantsFocus.current) area.current?.focus()
    wantsFocus.current = false
  })
  const open = (next: Mode) => {
    wantsFocus.current = true
    update(pause.id, { mode: next })
  }

  const approve = () => void decide(pause, { _tag: "Resume" })
  const approveByKey = (event: KeyboardEvent) => {
    if (event.repeat) return
    if (!isWaiting) tell(`${endingOf(pause)} It can no longer be decided.`)
    else if (mode) tell("Send or cancel what you wrote first.")
    else if (isAmidTyping(event)) tell("That looked like typing, so nothing was approved.")
    else approve()
  }
  // The boxes open on a pause that has ended too: it may have done so just before the key, and a sentence will follow.
  useKeys(
    pause.mayDecide
      ? { a: approveByKey, e: field && (() => open("edit")), r: () => open("reject"), m: () => open("mock") }
      : {}
  )

  return (
    <>
      {isWaiting && pause.phase === "response" && (
        <Section title="The call that has run">
          <Json value={pause.params} />
        </Section>
      )}
      {isWaiting && mode !== "edit" && (
        <Section title={title}>
          <Json value={value} />
        </Section>
      )}
      {mode && <Box key="box" pause={pause} mode={mode} draft={draft} area={area} />}
      {isWaiting && !pause.mayDecide && (
        <p class="dim">Another person decides this one: it needs the approver role, or admin for your own.</p>
      )}
      {isWaiting && pause.mayDecide && !mode && <Choices canEdit={!!field} onApprove={approve} onOpen={open} />}
      {problem && (
        <p class="problem" role="alert">
          {visible(problem)}
        </p>
      )}
      {!isWaiting && <Ending pause={pause} />}
    </>
  )
}
