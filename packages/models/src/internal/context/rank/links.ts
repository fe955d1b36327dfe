/** Follows the best matches to the code around them: what they import and call, what calls them, and their tests. */
import type { Work } from "../pace.js"
import { type Candidate, Signal } from "./candidate.js"
import { type Corpus, FILES_PER_STEP, groupBy, raiseModules, shareAmongDefiners } from "./files.js"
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

const importedBy = (seeds: ReadonlyArray<Seed>, corpus: Corpus): Signal => {
  const imported = new Signal()
  for (const { candidate, reading, weight } of seeds) {
    const shares = new Signal()
    for (const segments of imports(reading.text)) {
      raiseModules(shares, corpus, segments, 1)
      // The same name, read as relative to the importing file.
      raiseModules(shares, corpus, [...candidate.file.module.slice(0, -1), ...segments], segments.length + 1)
    }
    for (const [other, share] of shares) if (other !== candidate) imported.add(other, weight * share)
  }
  return imported
}

function* callersOf(seeds: ReadonlyArray<Seed>, { candidates }: Corpus): Work<Signal> {
  const defined = new Map<Terms.Term, number>()
  for (const [{ about }, weight] of bestPassages(seeds)) {
    for (const { name } of about) {
      const whole = name.includes(" ") ? undefined : Terms.of(name).at(-1)
      if (whole !== undefined) defined.set(whole, (defined.get(whole) ?? 0) + weight / about.length)
    }
  }
  const find = Profile.finder(defined.keys())
  const uses: Array<{ readonly posting: number; readonly candidate: Candidate }> = []
  for (let index = 0; index < candidates.length; index++) {
    const candidate = candidates[index] as Candidate
    for (const posting of find(candidate.file.profile)) uses.push({ posting, candidate })
    if (index % FILES_PER_STEP === 0) yield
  }
  const callers = new Signal()
  for (const [term, users] of groupBy(uses, ({ posting }) => Profile.termOf(posting))) {
    const share = (defined.get(term) ?? 0) / users.length
    for (const { candidate, posting } of users) if (!Profile.isInName(posting)) callers.add(candidate, share)
  }
  return callers
}

/** The other files that have a seed's folder, or its subject: a test and what it tests, or a header and its source. */
const kinOf = (seeds: ReadonlyArray<Seed>, { candidates }: Corpus, key: "folder" | "subject"): Signal => {
  const keys = new Set(seeds.map(({ candidate }) => candidate.file[key]))
  const related = candidates.filter(({ file }) => keys.has(file[key]))
  const groups = groupBy(related, ({ file }) => file[key])
  const kin = new Signal()
  for (const { candidate, weight } of seeds) {
    const others = (groups.get(candidate.file[key]) ?? []).filter((other) => other !== candidate)
    for (const other of others) kin.add(other, weight / Math.sqrt(others.length))
  }
  return kin
}

/** `used` has the names that the seeds' best passages use. */
export function* follow(corpus: Corpus, seeds: ReadonlyArray<Seed>, used: ReadonlyMap<Terms.Term, number>): Work<void> {
  importedBy(seeds, corpus).creditAs("imported", Math.sqrt)
  yield
  shareAmongDefiners(corpus.candidates, used).sum.creditAs("called", Math.sqrt)
  const callers = yield* callersOf(seeds, corpus)
  callers.creditAs("caller", Math.sqrt)
  kinOf(seeds, corpus, "subject").creditAs("twin", Math.sqrt)
  kinOf(seeds, corpus, "folder").creditAs("neighbour", Math.sqrt)
}
