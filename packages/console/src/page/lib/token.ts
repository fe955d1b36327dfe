/** The bearer token. It stays with this tab, and no cookie carries it, so no other page can act with it. */
const key = "signalbox-token"

/** Node refuses a request whose headers pass 16 KiB. */
const maxLength = 12_000

/** The token in what a person pasted: a link, a header, a line of output, or the token itself, perhaps in quotes. */
export const tokenIn = (pasted: string): string | undefined => {
  if (pasted.length > 10 * maxLength) return undefined
  const text = pasted.replace(/\p{Cf}/gu, "").trim()
  const named = /(?:#token=|\bBearer\s+|\b(?=sbx_))([\w.~+/=-]*[\w~+/=-])/i.exec(text)?.[1]
  const token = named ?? text.replace(/^["'`<“‘]|["'`>”’]$/g, "")
  return /^(?!https?:)[!-~]+$/.test(token) && token.length <= maxLength ? token : undefined
}

/** A browser never sends the fragment. It is wiped at once, to keep it out of bookmarks and screenshots. */
export const takeTokenFromLink = (): boolean => {
  if (!location.hash.startsWith("#token=")) return false
  sessionStorage.setItem(key, tokenIn(location.hash) ?? "")
  history.replaceState(null, "", location.pathname)
  return true
}

export const token = (): string => sessionStorage.getItem(key) ?? ""

/** Loads the page afresh, so that nothing of what the last token could see stays in memory. */
export const switchToken = (next: string): void => {
  sessionStorage.setItem(key, next)
  location.reload()
}
