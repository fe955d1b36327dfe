import { isObject, type JsonObject, parseJson } from "@signalbox/shared/Json"
import type { JSX, Ref } from "preact"
import { messageOf } from "../lib/api.js"

export type Parsed =
  { readonly value: JsonObject; readonly problem?: never } | { readonly value?: never; readonly problem: string }

export const parseObject = (text: string): Parsed => {
  try {
    const value: unknown = parseJson(text)
    return isObject(value) ? { value } : { problem: 'Write a JSON object, such as {"key": 1}.' }
  } catch (error) {
    return { problem: `This is not JSON: ${messageOf(error)}` }
  }
}

interface Props {
  readonly label: string
  readonly text: string
  readonly problem?: string | undefined
  readonly onInput: (text: string) => void
  readonly field?: Ref<HTMLTextAreaElement>
  readonly readOnly?: boolean
}

export const Editor = ({ label, text, problem, onInput, field, readOnly }: Props): JSX.Element => (
  <>
    <textarea
      ref={field}
      class="editor"
      aria-label={label}
      aria-invalid={problem !== undefined}
      spellcheck={false}
      readOnly={readOnly}
      rows={Math.min(text.split("\n").length + 1, 24)}
      value={text}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
    {problem && (
      <p class="problem" role="alert">
        {problem}
      </p>
    )}
  </>
)
