import { Cell } from "./cell.js"

/** A short word on what an action did. */
export const toast = new Cell<string | undefined>(undefined)

let timer: ReturnType<typeof setTimeout> | undefined

export const tell = (text: string): void => {
  toast.set(text)
  clearTimeout(timer)
  timer = setTimeout(() => toast.set(undefined), 4000)
}

export const copy = async (text: string): Promise<void> => {
  try {
    await navigator.clipboard.writeText(text)
    tell("Copied.")
  } catch {
    tell("The browser would not copy. Select the text and copy it yourself.")
  }
}
