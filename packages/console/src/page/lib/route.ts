/** `#/view/id=item&filter=…` names what is on screen, so that a link, a reload and the back button keep the place. */
import { Cell, useCell } from "./cell.js"

/** A view's own settings, such as its filter. An empty one is left out of the address. */
export type Params = Readonly<Record<string, string>>

export interface Route {
  readonly view: string
  readonly item: string | undefined
  readonly params: Params
}

export const route = new Cell<Route>({ view: "", item: undefined, params: {} })

export const hrefOf = (view: string, item?: string, params: Params = {}): string => {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value !== ""))
  if (item !== undefined) query.set("id", item)
  return query.size === 0 ? `#/${view}` : `#/${view}/${query}`
}

const lastParams = new Map<string, Params>()

/** The address of a view, with the settings that it was left with. */
export const hrefOfTab = (view: string): string => hrefOf(view, undefined, lastParams.get(view))

/** Browsers limit how often the address may change, and a held key would pass that. */
const writeMillis = 200
let writtenAt = 0
let pending: ReturnType<typeof setTimeout> | undefined

const enter = (next: Route) => {
  clearTimeout(pending)
  lastParams.set(next.view, next.params)
  route.set(next)
}

const replace = (next: Route) => {
  enter(next)
  const write = () => {
    writtenAt = Date.now()
    history.replaceState(null, "", hrefOf(next.view, next.item, next.params))
  }
  if (Date.now() - writtenAt >= writeMillis) write()
  else pending = setTimeout(write, writeMillis)
}

export const followRoute = (): void => {
  const [, view, ...rest] = location.hash.split("/")
  const { id, ...params } = Object.fromEntries(new URLSearchParams(rest.join("/")))
  enter({ view: view || "traffic", item: id, params })
}

/** Goes where the back button can return from. Without `params`, the view has none. */
export const go = (view: string, item?: string, params: Params = {}): void => {
  history.pushState(null, "", hrefOf(view, item, params))
  enter({ view, item, params })
}

/** Moves within the view. */
export const select = (item: string | undefined): void => replace({ ...route.value, item })

/** Changes one setting as it is typed, and drops the selection, which it may no longer include. */
export const setParam = (name: string, value: string): void =>
  replace({ view: route.value.view, item: undefined, params: { ...route.value.params, [name]: value } })

export const useParam = (name: string): string => useCell(route).params[name] ?? ""
