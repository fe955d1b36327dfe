/**
 * A tool's result has two forms, `content` and `structuredContent`, and most agents show their model only one. An edit
 * of either is therefore carried over to the other, which would otherwise still hold what the edit removed.
 */

import type * as Mcp from "@signalbox/protocol/Mcp"
import {
  embeddedJson,
  isNumber,
  isObject,
  isSameJson,
  type JsonObject,
  listOrEmpty,
  mapItems,
  mapMembers,
  objectOrEmpty,
  printJson
} from "@signalbox/shared/Json"
import { placeholder } from "../../Redaction.js"

/** Values times characters. Past it, a form is made anew from the other instead of being searched. */
const maxSearch = 200_000_000

export const textBlock = (text: string): JsonObject => ({ type: "text", text })

export const blocksOf = ({ content }: Mcp.Result): ReadonlyArray<unknown> => listOrEmpty(content)

export const NEEDS_CONTENT = 'needs a "content" list, as in {"content": [{"type": "text", "text": "Done"}]}'

/** For a tool result that a person wrote. Without `content`, some clients reject it and others show nothing. */
export const lacksContent = (method: string, { content, resultType = "complete" }: JsonObject): boolean =>
  method === "tools/call" && resultType === "complete" && !Array.isArray(content)

/** The text of a text block or of an embedded resource. */
const textIn = (block: unknown): string | undefined => {
  const { text = objectOrEmpty(objectOrEmpty(block).resource).text } = objectOrEmpty(block)
  return typeof text === "string" ? text : undefined
}

const textsOf = (result: Mcp.Result): ReadonlyArray<string> => blocksOf(result).flatMap((block) => textIn(block) ?? [])

export const textOf = (result: Mcp.Result): string => textsOf(result).join("\n")

const isJsonOf = (text: string, value: unknown): boolean => {
  const json = embeddedJson(text)
  // The keys are nearly always in the same order, and sorting them takes long.
  return json !== undefined && (printJson(json) === printJson(value) || isSameJson(json, value))
}

/** Whether a text block is the structured content as JSON, as the specification recommends. */
export const hasJsonText = (result: Mcp.Result): boolean =>
  textsOf(result).some((text) => isJsonOf(text, result.structuredContent))

export const withoutStructured = ({ structuredContent: _, ...rest }: Mcp.Result): Mcp.Result => rest

/** The strings and numbers in a value, as text. */
const leavesOf = (value: unknown, found = new Set<string>()): Set<string> => {
  if (typeof value === "string" || isNumber(value)) found.add(String(value))
  else if (isObject(value) || Array.isArray(value)) for (const child of Object.values(value)) leavesOf(child, found)
  return found
}

const mapLeaves = (value: unknown, change: (leaf: unknown) => unknown): unknown => {
  if (Array.isArray(value)) return mapItems(value, (item) => mapLeaves(item, change))
  return isObject(value) ? mapMembers(value, (key) => [key, mapLeaves(value[key], change)]) : change(value)
}

const isWordy = (character: string | undefined): boolean => character !== undefined && /\w/.test(character)

/** Where `value` first stands in `text` other than inside a longer word or number, or -1. */
const indexOfWhole = (text: string, value: string, from = 0): number => {
  if (value.trim() === "") return -1
  for (let at = text.indexOf(value, from); at !== -1; at = text.indexOf(value, at + 1)) {
    const joinsBefore = isWordy(value[0]) && isWordy(text[at - 1])
    const joinsAfter = isWordy(value.at(-1)) && isWordy(text[at + value.length])
    if (!joinsBefore && !joinsAfter) return at
  }
  return -1
}

const hideWhole = (text: string, value: string): string => {
  let shown = ""
  let from = 0
  for (let at = indexOfWhole(text, value); at !== -1; at = indexOfWhole(text, value, from)) {
    shown += text.slice(from, at) + placeholder
    from = at + value.length
  }
  return shown + text.slice(from)
}

/** The text is made from the structured content. Images and audio stay. */
const fromStructured = (before: Mcp.Result, after: Mcp.Result): Mcp.Result => {
  const old = textOf(before)
  // Many servers wrap their text in an object, such as `{ "result": text }`.
  const [key] = Object.entries(objectOrEmpty(before.structuredContent)).find(([, value]) => value === old) ?? []
  const members = objectOrEmpty(after.structuredContent)
  const wrapped = key !== undefined && Object.keys(members).length === 1 ? members[key] : undefined
  const text = typeof wrapped === "string" ? wrapped : printJson(after.structuredContent)
  const media = blocksOf(after).filter((block) => isObject(block) && (block.type === "image" || block.type === "audio"))
  return { ...after, content: [textBlock(text), ...media] }
}

/** The structured content is read from the text if the one was the other as JSON, and is left out otherwise. */
const fromContent = (before: Mcp.Result, after: Mcp.Result): Mcp.Result => {
  const parsed = hasJsonText(before) ? embeddedJson(textOf(after)) : undefined
  return parsed === undefined ? withoutStructured(after) : { ...after, structuredContent: parsed }
}

/** Hides in the text the values that left the structured content. Text that is that content as JSON is done already. */
const hideInContent = (before: Mcp.Result, after: Mcp.Result): Mcp.Result => {
  const kept = leavesOf(after.structuredContent)
  const removed = [...leavesOf(before.structuredContent)].filter((leaf) => !kept.has(leaf))
  if (removed.length === 0 || !Array.isArray(after.content)) return after
  if (removed.length * textOf(after).length > maxSearch) return fromStructured(before, after)
  removed.sort((a, b) => b.length - a.length)
  const hide = (text: string): string => {
    const json = embeddedJson(text)
    if (json === undefined) return removed.reduce(hideWhole, text)
    if (isSameJson(json, after.structuredContent)) return text
    const hidden = mapLeaves(json, (leaf) => {
      if (typeof leaf === "string") return removed.reduce(hideWhole, leaf)
      return isNumber(leaf) && removed.includes(String(leaf)) ? placeholder : leaf
    })
    return hidden === json ? text : printJson(hidden)
  }
  const content = after.content.map((block) => {
    const text = textIn(block)
    if (text === undefined) return block
    return block.text === text
      ? { ...block, text: hide(text) }
      : { ...block, resource: { ...block.resource, text: hide(text) } }
  })
  return { ...after, content }
}

/** Hides in the structured content the values that left the text. */
const hideInStructured = (before: Mcp.Result, after: Mcp.Result): Mcp.Result => {
  const [old, now] = [textOf(before), textOf(after)]
  if (old === now || hasJsonText(after)) return after
  const leaves = [...leavesOf(after.structuredContent)]
  if (leaves.length * old.length > maxSearch) return fromContent(before, after)
  const removed = new Set(leaves.filter((leaf) => indexOfWhole(now, leaf) === -1 && indexOfWhole(old, leaf) !== -1))
  if (removed.size === 0) return after
  const hide = (leaf: unknown) => (leaf !== null && removed.has(String(leaf)) ? placeholder : leaf)
  return { ...after, structuredContent: mapLeaves(after.structuredContent, hide) }
}

/** Whether each text is still there, and is the structured content as JSON. Then neither form holds what the other lost. */
const saysNoMore = (before: Mcp.Result, after: Mcp.Result): boolean => {
  const texts = textsOf(after)
  return texts.length === textsOf(before).length && texts.every((text) => isJsonOf(text, after.structuredContent))
}

/** Whether `after` has all that `before` has, in the same places. */
const onlyAdds = (before: unknown, after: unknown): boolean => {
  if (!isObject(before) || !isObject(after)) return isSameJson(before, after)
  return Object.keys(before).every((key) => Object.hasOwn(after, key) && onlyAdds(before[key], after[key]))
}

/**
 * `after`, with its edit of one form carried over to the other. An edit of both forms is taken as it is, unless it
 * conceals: then a value that left either is hidden in both, and the rest stays.
 */
export const carryOver = (before: Mcp.Result, after: Mcp.Result, conceals = false): Mcp.Result => {
  if (before.structuredContent === undefined || after.structuredContent === undefined) return after
  if (conceals) return saysNoMore(before, after) ? after : hideInStructured(before, hideInContent(before, after))
  const isContentEdited = !isSameJson(before.content, after.content)
  const isStructuredEdited = !isSameJson(before.structuredContent, after.structuredContent)
  if (isContentEdited === isStructuredEdited) return after
  if (isStructuredEdited) {
    const isTextStillTrue = onlyAdds(before.structuredContent, after.structuredContent) && !hasJsonText(before)
    return isTextStillTrue ? after : fromStructured(before, after)
  }
  const texts = new Set(textsOf(after))
  const isOnlyAdded = textsOf(before).length > 0 && textsOf(before).every((text) => texts.has(text))
  return isOnlyAdded ? after : fromContent(before, after)
}
