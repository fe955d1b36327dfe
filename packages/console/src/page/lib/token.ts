/** The bearer token. It stays with this tab, and no cookie carries it, so no other page can act with it. */
import { Cell } from "./cell.js"

const key = "signalbox-token"

export const token = new Cell(sessionStorage.getItem(key) ?? "")

export const setToken = (value: string): void => {
  sessionStorage.setItem(key, value)
  token.set(value)
}

/** Takes a token, or a whole link with one. */
export const tokenIn = (text: string): string => /#token=(\S+)/.exec(text)?.[1] ?? text.trim()

/** A browser never sends the fragment. It is wiped at once, to keep it out of bookmarks and screenshots. */
export const takeTokenFromLink = (): void => {
  if (!location.hash.startsWith("#token=")) return
  setToken(tokenIn(location.hash))
  history.replaceState(null, "", location.pathname)
}

/** Loads the page afresh, so that nothing of what the token could see stays in memory. */
export const signOut = (): void => {
  sessionStorage.removeItem(key)
  location.reload()
}
