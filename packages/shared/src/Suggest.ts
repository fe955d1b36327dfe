/** Finds the valid name that a misspelt one most likely meant. */
import { distance } from "fastest-levenshtein"

const MAX_NAME_LENGTH = 200

/** Case and separators are the commonest slips, so they cost nothing. */
const fold = (name: string): string => name.toLowerCase().replace(/[-_.\s]/g, "")

const sorted = (name: string): string => [...name].sort().join("")

/** Lower is nearer; Infinity is too far to be a slip. */
const score = (typed: string, valid: string): number => {
  const edits = distance(typed, valid)
  if (edits === 2 && sorted(typed) === sorted(valid)) return 1
  if (edits <= Math.max(1, Math.floor(Math.max(typed.length, valid.length) / 3))) return edits
  const overlaps = Math.min(typed.length, valid.length) >= 3 && (valid.includes(typed) || typed.includes(valid))
  return overlaps ? MAX_NAME_LENGTH + edits : Number.POSITIVE_INFINITY
}

/** The nearest candidate, the first among equals, or `undefined` when none is near. */
export const nearest = (name: string, candidates: Iterable<string>): string | undefined => {
  if (name.length > MAX_NAME_LENGTH) return undefined
  const typed = fold(name)
  let best: string | undefined
  let bestScore = Number.POSITIVE_INFINITY
  for (const candidate of candidates) {
    const current = score(typed, fold(candidate))
    if (current < bestScore) [best, bestScore] = [candidate, current]
  }
  return best
}

/** ` Did you mean 'x'?`, with its leading space, to append to a message; empty when no candidate is near. */
export const didYouMean = (name: string, candidates: Iterable<string>): string => {
  const match = nearest(name, candidates)
  return match === undefined ? "" : ` Did you mean '${match}'?`
}
