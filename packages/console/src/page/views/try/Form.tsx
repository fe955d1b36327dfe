import type { JsonObject } from "@signalbox/shared/Json"
import type { JSX } from "preact"
import { useMemo, useState } from "preact/hooks"
import type { Tool } from "../../../api/Shapes.js"
import { messageOf } from "../../lib/api.js"
import { Cell, useCell } from "../../lib/cell.js"
import { pretty, visible } from "../../lib/format.js"
import { modKey, useKeys } from "../../lib/keys.js"
import { Json } from "../../parts/Code.js"
import { Editor, parseObject } from "../../parts/Editor.js"
import { Section } from "../../parts/Labels.js"
import { attempts, call, isRunning } from "./calls.js"
import { argumentsOf, type Field, fieldsOf, type Typed, typedOf } from "./fields.js"

interface Draft {
  readonly typed: Typed
  /** What was written as JSON and fits no field. It is sent too. */
  readonly rest: JsonObject
  /** The arguments as JSON, while the person prefers that to the form. */
  readonly raw?: string | undefined
}

const drafts = new Cell<ReadonlyMap<string, Draft>>(new Map())

const hints = { text: "", number: "", choice: "", lines: "One to a line", json: "JSON" }

interface InputProps {
  readonly field: Field
  readonly text: string
  readonly onInput: (text: string) => void
}

const Input = ({ field, text, onInput }: InputProps) => {
  const shared = {
    "aria-label": field.name,
    value: text,
    onInput: (event: { readonly currentTarget: { readonly value: string } }) => onInput(event.currentTarget.value)
  }
  const placeholder = field.fallback ? `Default: ${field.fallback}` : hints[field.kind]
  return (
    <div class="field">
      <span>
        <b class="mono">{visible(field.name)}</b>
        <span class="dim">{field.required ? `${field.type}, required` : field.type}</span>
      </span>
      {field.kind === "choice" ? (
        <select {...shared}>
          <option value="">{placeholder || "Not set"}</option>
          {field.choices.map((choice) => (
            <option key={choice} value={choice}>
              {choice.replace(/^"(.*)"$/, "$1")}
            </option>
          ))}
        </select>
      ) : (
        <textarea {...shared} rows={1} spellcheck={false} placeholder={placeholder} />
      )}
      {field.description && <span class="dim">{visible(field.description)}</span>}
    </div>
  )
}

export const Form = ({ tool }: { readonly tool: Tool }): JSX.Element => {
  const fields = useMemo(() => fieldsOf(tool.inputSchema), [tool])
  const { typed, rest, raw }: Draft = useCell(drafts).get(tool.name) ?? { typed: new Map(), rest: {} }
  const attempt = useCell(attempts).get(tool.name)
  const [problem, setProblem] = useState<string>()
  const save = (draft: Draft) => drafts.set(new Map(drafts.value).set(tool.name, draft))
  const parsed = raw === undefined ? undefined : parseObject(raw.trim() || "{}")
  const fromForm = () => ({ ...argumentsOf(fields, typed), ...rest })
  const type = (name: string, text: string) => {
    const { [name]: _, ...others } = rest
    save({ typed: new Map(typed).set(name, text), rest: others })
  }
  const reporting = (action: () => unknown) => () => {
    try {
      action()
      setProblem(undefined)
    } catch (error) {
      setProblem(messageOf(error))
    }
  }
  const send = reporting(() => isRunning(attempt) || parsed?.problem || call(tool.name, parsed?.value ?? fromForm()))
  const toggle = reporting(() => {
    if (parsed === undefined) save({ typed, rest, raw: pretty(fromForm()) })
    else if (parsed.value !== undefined) save(typedOf(fields, parsed.value))
    else throw new Error("Mend the JSON, or empty it, to go back to the form.")
  })
  useKeys({ "Mod+Enter": send })
  const aside = (
    <button type="button" class="quiet" onClick={toggle}>
      {raw === undefined ? "Edit as JSON" : "Back to the form"}
    </button>
  )
  return (
    <>
      <Section title="Arguments" aside={aside}>
        {raw !== undefined && (
          <Editor
            label="Arguments as JSON"
            text={raw}
            problem={parsed?.problem}
            onInput={(text) => save({ typed, rest, raw: text })}
          />
        )}
        {raw === undefined &&
          fields.map((field) => (
            <Input
              key={field.name}
              field={field}
              text={typed.get(field.name) ?? ""}
              onInput={(text) => type(field.name, text)}
            />
          ))}
        {raw === undefined && fields.length === 0 && <p class="dim">This tool takes none.</p>}
        {raw === undefined && Object.keys(rest).length > 0 && (
          <>
            <p class="dim">These fit no field, and are sent as you wrote them:</p>
            <Json value={rest} />
          </>
        )}
      </Section>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <div class="actions">
        <button type="button" class="primary" disabled={isRunning(attempt)} onClick={send}>
          Call <kbd>{modKey}+↵</kbd>
        </button>
        {isRunning(attempt) && (
          <button type="button" onClick={attempt?.cancel}>
            Cancel
          </button>
        )}
      </div>
    </>
  )
}
