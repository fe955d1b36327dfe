import { useLayoutEffect, useRef } from "preact/hooks"

/** By `KeyboardEvent.key`, with "Mod+" before it for Ctrl or ⌘. */
export type Keys = Readonly<Record<string, ((event: KeyboardEvent) => void) | undefined | false>>

const isTyping = ({ target }: Event) => target instanceof Element && target.matches("input, textarea, select")

export const modKey: string = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl"

/** Shortcuts, for as long as a component is shown. In a field only those with a modifier work, and Escape leaves it. */
export const useKeys = (keys: Keys): void => {
  const latest = useRef(keys)
  latest.current = keys
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      if (event.defaultPrevented || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return
      const isMod = event.ctrlKey || event.metaKey
      if (!isMod && isTyping(event)) {
        if (event.key === "Escape" && event.target instanceof HTMLElement) event.target.blur()
        return
      }
      const action = latest.current[isMod ? `Mod+${event.key}` : event.key]
      if (!action) return
      event.preventDefault()
      action(event)
    }
    addEventListener("keydown", listener)
    return () => removeEventListener("keydown", listener)
  }, [])
}
