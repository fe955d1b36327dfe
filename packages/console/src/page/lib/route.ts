/** `#/view/item` names what is on screen, so that reloading and the back button keep the place. */
import { Cell } from "./cell.js"

export interface Route {
  readonly view: string
  readonly item: string | undefined
}

export const route = new Cell<Route>({ view: "", item: undefined })

export const hrefOf = (view: string, item?: string): string =>
  item === undefined ? `#/${view}` : `#/${view}/${new URLSearchParams({ id: item })}`

export const followRoute = (): void => {
  const [, view = "", item] = location.hash.split("/")
  route.set({ view, item: new URLSearchParams(item).get("id") ?? undefined })
}

export const go = (view: string, item?: string): void => {
  location.hash = hrefOf(view, item)
}

let pending: ReturnType<typeof setTimeout> | undefined

/** Moves within the view. Browsers limit how often the address may change, and a held key would pass that. */
export const select = (item: string | undefined): void => {
  const next = { view: route.value.view, item }
  route.set(next)
  clearTimeout(pending)
  pending = setTimeout(() => route.value === next && history.replaceState(null, "", hrefOf(next.view, item)), 200)
}
