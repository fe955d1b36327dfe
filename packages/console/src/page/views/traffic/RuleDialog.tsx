import type { JSX } from "preact"
import { useMemo, useState } from "preact/hooks"
import type { Entry } from "../../../api/Shapes.js"
import { pretty } from "../../lib/format.js"
import { copy } from "../../lib/toast.js"
import { Json } from "../../parts/Code.js"
import { Dialog } from "../../parts/Dialog.js"
import { editDraft, Summary, useTrial } from "../rules/Draft.js"
import { type Action, argumentsOf, ruleFrom } from "./rules.js"

interface Props {
  readonly call: Entry
  readonly action: Action
  readonly onClose: () => void
}

export const RuleDialog = ({ call, action, onClose }: Props): JSX.Element => {
  const [withArguments, setWithArguments] = useState(false)
  const { rule, notes } = useMemo(() => ruleFrom(call, action, withArguments), [call, action, withArguments])
  const text = useMemo(() => pretty(rule), [rule])
  const trial = useTrial(text)
  return (
    <Dialog title={`A ${action} rule`} onClose={onClose}>
      <p class="dim">
        Paste it into <code>rules</code> in your config: after the rules that edit this call, and before any that block
        or mock it. A running Signalbox applies it when you save.
      </p>
      <div class="actions">
        <button type="button" class="primary" autofocus onClick={() => copy(text)}>
          Copy the rule
        </button>
        {Object.keys(argumentsOf(call.modifiedParams ?? call.params)).length > 0 && (
          <button type="button" aria-pressed={withArguments} onClick={() => setWithArguments(!withArguments)}>
            Only for these arguments
          </button>
        )}
        <button type="button" onClick={() => editDraft(text)}>
          Edit as a draft
        </button>
      </div>
      {notes.map((note) => (
        <p key={note} class="reason">
          {note}
        </p>
      ))}
      {trial.status !== 503 && <Summary trial={trial} />}
      <Json value={rule} />
    </Dialog>
  )
}
