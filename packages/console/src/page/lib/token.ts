/** The bearer token. It stays with this tab, and no cookie carries it, so no other page can act with it. */
const key = "signalbox-token"

/** Takes a token, or a whole link with one. */
export const tokenIn = (text: string): string => /#token=(\S+)/.exec(text)?.[1] ?? text.trim()

/** A browser never sends the fragment. It is wiped at once, to keep it out of bookmarks and screenshots. */
export const takeTokenFromLink = (): boolean => {
  if (!location.hash.startsWith("#token=")) return false
  sessionStorage.setItem(key, tokenIn(location.hash))
  history.replaceState(null, "", location.pathname)
  return true
}

export const token = (): string => sessionStorage.getItem(key) ?? ""

/** Loads the page afresh, so that nothing of what the last token could see stays in memory. */
export const switchToken = (next: string): void => {
  sessionStorage.setItem(key, next)
  location.reload()
}
