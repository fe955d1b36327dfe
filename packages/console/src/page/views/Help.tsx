import type { JSX } from "preact"
import { modKey } from "../lib/keys.js"
import { Dialog } from "../parts/Dialog.js"

const sections: Readonly<Record<string, ReadonlyArray<readonly [keys: string, meaning: string]>>> = {
  Everywhere: [
    ["1–8", "Go to a view"],
    ["j k ↓ ↑", "Next or previous row"],
    ["g G", "First or last row"],
    ["/", "Filter or search"],
    ["Esc", "Leave a field, or close"],
    ["t", "Light or dark"],
    ["?", "This help"]
  ],
  Traffic: [
    ["→ ←", "Unfold or fold a call"],
    ["x", "Mark, or Shift-click a range"],
    ["e", "Export as a tape"],
    ["m", "A mock rule from this call"],
    ["p", "A pause rule from this call"]
  ],
  Pauses: [
    ["a", "Approve"],
    ["e", "Edit"],
    ["r", "Reject, with a reason"],
    ["m", "Mock the answer"],
    [`${modKey}+↵`, "Send what you wrote"]
  ],
  "Try a tool": [[`${modKey}+↵`, "Call the tool"]]
}

export const Help = ({ version, onClose }: { readonly version: string; readonly onClose: () => void }): JSX.Element => (
  <Dialog title="Keyboard" onClose={onClose}>
    <div class="help">
      {Object.entries(sections).map(([title, rows]) => (
        <section key={title}>
          <h3>{title}</h3>
          {rows.map(([keys, meaning]) => (
            <p key={keys}>
              <span>
                {keys.split(" ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </span>
              {meaning}
            </p>
          ))}
        </section>
      ))}
    </div>
    <p class="dim">Signalbox {version}</p>
  </Dialog>
)
