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

const typingMillis = 1000
let strayAt = -Infinity

/** Notes each character that neither a field nor a shortcut took: its writer thinks that they are in a field. */
export const watchTyping = (): void => {
  let last: KeyboardEvent | undefined
  const listener = (event: KeyboardEvent) => {
    // Only now is it known whether a shortcut took the key before this one.
    if (last && !last.defaultPrevented) strayAt = last.timeStamp
    const isCharacter = event.key?.length === 1 && !event.ctrlKey && !event.metaKey
    // An "a" that came before its pause was drawn is no sign of typing.
    last = isCharacter && event.key !== "a" && !isTyping(event) ? event : undefined
  }
  addEventListener("keydown", listener, { capture: true })
}

/** Whether this key closely follows such a character. A shortcut that cannot be undone must then do nothing. */
export const isAmidTyping = (event: KeyboardEvent): boolean => event.timeStamp - strayAt < typingMillis
