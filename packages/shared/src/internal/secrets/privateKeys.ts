/** Private keys in PEM, whatever stands before each line, and also when the text holds only a key's start or end. */
import { matchesOf } from "./shapes.js"
import type { Span } from "./spans.js"

const marker = /---- ?-?(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g

/** A line of base64. A path or a long name has no digit, or no mix of cases. */
const base64 = /[A-Za-z\d+/]{32,20000}={0,2}/g
const isMaterial = (line: string): boolean => line.length >= 64 || (/\d/.test(line) && /[A-Z]/.test(line))

/** Room for a line number, a file's name or a log's time before each line, and for a key's own headers. */
const maxGap = 400
const maxLength = 40_000

export const findKeyLines = (text: string): ReadonlyArray<Span> =>
  matchesOf(base64, text).flatMap(({ 0: line, index }) =>
    isMaterial(line) ? { start: index, end: index + line.length } : []
  )

/** How far from its start the text is lines of a key. */
const reachOf = (lines: ReadonlyArray<Span>): number => {
  let reach = 0
  for (const { start, end } of lines) if (start - reach <= maxGap) reach = end
  return reach
}

const reachForward = (text: string): number => {
  const reach = reachOf(findKeyLines(text))
  // The last line is short, or was cut.
  const lastLine = /^\r?\n[^\n"]{0,100}?[A-Za-z\d+/]{4,31}={0,2}(?=\r?\n?$)/.exec(text.slice(reach, reach + maxGap))
  return reach === 0 ? 0 : reach + (lastLine?.[0].length ?? 0)
}

const reachBack = (text: string): number => {
  const mirrored = findKeyLines(text).map(({ start, end }) => ({ start: text.length - end, end: text.length - start }))
  return reachOf(mirrored.reverse())
}

/** Code that only names the markers holds no key. */
export const findPrivateKeys = (text: string): ReadonlyArray<Span> => {
  if (!text.includes("PRIVATE KEY")) return []
  const markers = matchesOf(marker, text).map(({ 0: all, 1: which, index }) => ({
    begins: which === "BEGIN",
    start: text[index - 1] === "-" && !all.startsWith("-----") ? index - 1 : index,
    end: index + all.length
  }))
  return markers.flatMap(({ begins, start, end }, index): ReadonlyArray<Span> => {
    const [before, next] = [markers[index - 1], markers[index + 1]]
    if (!begins) {
      const reach = reachBack(text.slice(Math.max(before?.end ?? 0, start - maxLength), start))
      return reach === 0 ? [] : [{ start: start - reach, end }]
    }
    const reach = reachForward(text.slice(end, Math.min(next?.start ?? text.length, end + maxLength)))
    const isEnded = next?.begins === false && next.start - end - reach <= maxGap
    if (!isEnded) return reach === 0 ? [] : [{ start, end: end + reach }]
    const isBare = /^[\s]*[\w+/=][\w\s+/=]*$/.test(text.slice(end, next.start))
    return reach > 0 || isBare ? [{ start, end: next.end }] : []
  })
}

/** A word between the markers, as documentation has it, is no reason to withhold a file. */
export const holdsPrivateKey = (text: string): boolean =>
  findPrivateKeys(text).some(({ start, end }) => /[A-Za-z\d+/]{40}/.test(text.slice(start, end)))

/** Whether a key goes on after this text, as when each of its lines is a string. `undefined` if the text does not say. */
export const endsInKey = (text: string): boolean | undefined => {
  const last = text.includes("PRIVATE KEY") ? matchesOf(marker, text).at(-1) : undefined
  return last && last[1] === "BEGIN"
}
