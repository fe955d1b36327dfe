/** Follows the best matches to the code around them: what they import and call, what calls them, and their tests. */
import type { Work } from "../pace.js"
import { byModuleName, type Candidate, creditDefiners, creditModules, groupBy } from "./files.js"
import { imports } from "./imports.js"
import type { Passage, Reading } from "./passages.js"
import * as Profile from "./profile.js"
import * as Terms from "./terms.js"

/** A file that matches well. Its weight, and those of its best passages, are shares of 1. */
export interface Seed {
  readonly candidate: Candidate
  readonly reading: Reading
  readonly weight: number
  readonly best: ReadonlyArray<readonly [Passage, number]>
}

const IDENTIFIER = /[A-Za-z_$][\w$]{2,79}/g
const TEST_AFFIX = /^test[_-]?|[._-]?(?:tests?|spec)$/g

/** The exact term of each name that the passages use but do not define, with the weight of those that use it. */
export const usedBy = (passages: Iterable<readonly [Passage, number]>): Map<Terms.Term, number> => {
  const used = new Map<Terms.Term, number>()
  for (const [{ about, text }, weight] of passages) {
    for (const name of new Set(text.match(IDENTIFIER))) {
      if (about.some((own) => own.name === name)) continue
      const term = Terms.exact(name)
      used.set(term, (used.get(term) ?? 0) + weight)
    }
  }
  return used
}

export const bestPassages = (seeds: ReadonlyArray<Seed>): Array<readonly [Passage, number]> =>
  seeds.flatMap(({ best, weight }) => best.map(([passage, share]) => [passage, weight * share] as const))

const creditImports = (candidates: ReadonlyArray<Candidate>, seeds: ReadonlyArray<Seed>): void => {
  const byModule = byModuleName(candidates)
  for (const { candidate, reading, weight } of seeds) {
    const shares = new Map<Candidate, number>()
    for (const segments of imports(reading.lines.join("\n"))) {
      const keep = (imported: Candidate, share: number) =>
        shares.set(imported, Math.max(share, shares.get(imported) ?? 0))
      creditModules(byModule, segments, 1, keep)
      // The same name, read as relative to the importing file.
      creditModules(byModule, [...candidate.module.slice(0, -1), ...segments], segments.length + 1, keep)
    }
    for (const [imported, share] of shares) if (imported !== candidate) imported.signals.imported += weight * share
  }
}

function* creditCallers(candidates: ReadonlyArray<Candidate>, seeds: ReadonlyArray<Seed>): Work<void> {
  const defined = new Map<Terms.Term, number>()
  for (const [{ about }, weight] of bestPassages(seeds)) {
    for (const { name } of about) {
      const whole = name.includes(" ") ? undefined : Terms.of(name).at(-1)
      if (whole !== undefined) defined.set(whole, (defined.get(whole) ?? 0) + weight / about.length)
    }
  }
  const find = Profile.finder(defined.keys())
  const uses: Array<readonly [number, Candidate]> = []
  for (const [index, candidate] of candidates.entries()) {
    for (const posting of find(candidate.file.profile)) uses.push([posting, candidate])
    if (index % 256 === 0) yield
  }
  for (const [term, users] of groupBy(uses, ([posting]) => Profile.termOf(posting))) {
    for (const [posting, { signals }] of users) {
      if (!Profile.isInName(posting)) signals.caller += (defined.get(term) ?? 0) / users.length
    }
  }
}

/** Credits the files beside a seed, and its twins: a test and its subject, or a header and its source. */
const creditKin = (candidates: ReadonlyArray<Candidate>, seeds: ReadonlyArray<Seed>): void => {
  const subjectOf = ({ module }: Candidate) => (module.at(-1) ?? "").replace(TEST_AFFIX, "")
  const folderOf = ({ file }: Candidate) => file.name.slice(0, file.name.lastIndexOf("/") + 1)
  for (const [signal, keyOf] of [
    ["twin", subjectOf],
    ["neighbour", folderOf]
  ] as const) {
    const groups = groupBy(candidates, keyOf)
    for (const { candidate, weight } of seeds) {
      const others = (groups.get(keyOf(candidate)) ?? []).filter((other) => other !== candidate)
      for (const { signals } of others) signals[signal] += weight / Math.sqrt(others.length)
    }
  }
}

export function* follow(candidates: ReadonlyArray<Candidate>, seeds: ReadonlyArray<Seed>): Work<void> {
  creditImports(candidates, seeds)
  yield
  creditDefiners(candidates, usedBy(bestPassages(seeds)), "called")
  yield* creditCallers(candidates, seeds)
  creditKin(candidates, seeds)
  for (const { signals } of candidates) {
    for (const link of ["imported", "called", "caller", "twin", "neighbour"] as const)
      signals[link] = Math.sqrt(signals[link])
  }
}
