/** Changes the parts of an array or an object. Both give back the very same value if no part changed. */
import { type JsonObject, keepSpelling } from "@signalbox/shared/Json"

export const mapItems = (
  items: ReadonlyArray<unknown>,
  change: (item: unknown, index: number) => unknown
): ReadonlyArray<unknown> => {
  const changed = items.map(change)
  return changed.every((item, index) => Object.is(item, items[index])) ? items : keepSpelling(changed, items)
}

/** No member is lost: a new key that is taken gets a number, as in `[redacted] 2`. */
export const mapMembers = (holder: JsonObject, change: (key: string) => readonly [string, unknown]): JsonObject => {
  const keys = Object.keys(holder)
  const changed = keys.map(change)
  if (changed.every(([key, value], index) => key === keys[index] && Object.is(value, holder[key]))) return holder
  const counts = new Map<string, number>()
  const taken = new Set(keys.filter((key, index) => changed[index]?.[0] === key))
  const unique = (wanted: string): string => {
    let [key, count] = [wanted, counts.get(wanted) ?? 1]
    while (taken.has(key)) key = `${wanted} ${++count}`
    counts.set(wanted, count)
    taken.add(key)
    return key
  }
  const members = changed.map(([key, value], index) => [key === keys[index] ? key : unique(key), value])
  return keepSpelling(Object.fromEntries(members), holder)
}
