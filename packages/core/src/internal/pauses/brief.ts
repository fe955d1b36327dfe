/** A pause as lists show it, small enough that thousands fit in memory. Every cut is marked. */
import { isObject, printJson } from "@signalbox/shared/Json"
import * as Record from "effect/Record"

const maxCharacters = 2000
/** In a value that must be cut, so that one long text does not crowd out the members after it. */
const maxText = 400

const cutText = (text: string): string =>
  text.length <= maxText ? text : `${text.slice(0, maxText)}… (${text.length - maxText} more characters)`

const cut = (value: unknown): unknown => {
  let room = maxCharacters
  const takeFirst = <A, B>(members: ReadonlyArray<A>, keep: (member: A) => B, mark: (rest: string) => B): Array<B> => {
    const kept: Array<B> = []
    for (const member of members) {
      if (room <= 0) return [...kept, mark(`${members.length - kept.length} more`)]
      kept.push(keep(member))
    }
    return kept
  }
  const visit = (part: unknown): unknown => {
    room -= 8
    if (Array.isArray(part)) return takeFirst(part, visit, (rest) => `… (${rest})`)
    if (isObject(part)) {
      const entry = ([key, member]: [string, unknown]) => [visit(key), visit(member)]
      return Object.fromEntries(takeFirst(Object.entries(part), entry, (rest) => ["…", rest]))
    }
    const text = typeof part === "string" ? part : (printJson(part) ?? "")
    room -= Math.min(text.length, maxText)
    return text.length <= maxText ? part : cutText(text)
  }
  return visit(value)
}

/** The record with each of its values cut to about 2,000 characters of JSON. */
export const inBrief = <A extends object>(record: A): A =>
  Record.map(record as Record<string, unknown>, (value) =>
    value === undefined || printJson(value).length <= maxCharacters ? value : cut(value)
  ) as A
