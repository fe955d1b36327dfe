/**
 * What can be told of a message that is too long or too broken to parse. Only its payload is large, so the other
 * members stand at its two ends, in whichever order the sender writes them.
 */

export interface Envelope {
  readonly id: string | number | undefined
  /** Whether it is a request or a notification. */
  readonly hasMethod: boolean
  /** Whether other text comes first. It may then be a log line that quotes a message. */
  readonly isEmbedded: boolean
}

/** How many characters of each end are read. */
export const endLength = 1024

const scalar = String.raw`"(?:[^"\\]|\\.)*"|[\w.+-]+`
const member = String.raw`"(\w+)"\s*:\s*(${scalar})`
const opening = new RegExp(String.raw`\{\s*((?:${member}\s*[,}]\s*)*)(?:"(?<payload>result|error|params)"\s*:)?`)
const closing = new RegExp(String.raw`[}\]]((?:\s*,\s*${member})+)\s*\}\s*$`)
const members = new RegExp(member, "g")

/** The two ends of a text, which is all that `envelopeOf` reads. */
export const endsOf = (text: string): string =>
  text.length <= 2 * endLength ? text : text.slice(0, endLength) + text.slice(-endLength)

/** `undefined` if the text shows no sign of being JSON-RPC. */
export const envelopeOf = (text: string): Envelope | undefined => {
  const start = opening.exec(text.slice(0, endLength))
  const end = closing.exec(text.slice(-endLength))
  const found = new Map(Array.from(`${end?.[1]} ${start?.[1]}`.matchAll(members), ([, key, value]) => [key, value]))
  if (!found.has("jsonrpc")) return undefined
  const [, quoted, digits] = /^(?:"([^"\\]*)"|(-?\d+))$/.exec(found.get("id") ?? "") ?? []
  const payload = start?.groups?.payload
  return {
    id: digits === undefined ? quoted : Number(digits),
    hasMethod:
      found.has("method") ||
      (payload === undefined ? /"method"\s*:/.test(text.slice(0, endLength)) : payload === "params"),
    isEmbedded: !/^\s*\{/.test(text)
  }
}

/** Whether a message that begins like this may still give its id at its end. */
export const mayEndInId = (start: string): boolean => start.includes("{") && envelopeOf(start)?.id === undefined
