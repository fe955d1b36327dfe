/** What speaks for each file before any is read: its profile in the index, its path and its history. */
import type { Work } from "../pace.js"
import { askedAbout, type Kind, kindOf, LAST } from "./kinds.js"
import * as Profile from "./profile.js"
import type { Mention, Question } from "./question.js"
import * as Terms from "./terms.js"
import { type FileSignal, fileSignals, scale } from "./weights.js"

export interface File {
  readonly path: string
  /** Relative to the root, with forward slashes. */
  readonly name: string
  readonly tokens: number
  readonly profile: Profile.Profile
  /** It lies in a work tree of git's inside the attached folder, so it is a copy of another file. */
  readonly isInWorktree: boolean
}

export interface Commit {
  readonly subject: string
  readonly paths: ReadonlyArray<string>
}

export interface History {
  /** The newest comes first. */
  readonly commits: ReadonlyArray<Commit>
  readonly uncommitted: ReadonlyArray<string>
}

export interface Candidate<F extends File = File> {
  readonly file: F
  readonly kind: Kind
  /** The file's name in lower case, split at slashes, without its extension or a last part such as `index`. */
  readonly module: ReadonlyArray<string>
  readonly signals: Record<FileSignal, number>
  /** The lines that the question points at. */
  readonly lines: Array<number>
  isLast: boolean
}

export interface Corpus<F extends File = File> {
  readonly candidates: ReadonlyArray<Candidate<F>>
  /** Of each of the question's terms. */
  readonly rarities: ReadonlyMap<Terms.Term, number>
}

const FILES_PER_STEP = 256
/** Such a file stands for its folder. */
const ENTRY_POINT = /^(?:index|__init__|mod)$/

const moduleOf = (name: string): Array<string> => {
  const segments = name
    .toLowerCase()
    .replace(/(?<=[^/])\.[^./]*$/, "")
    .split("/")
  return segments.length > 1 && ENTRY_POINT.test(segments.at(-1) ?? "") ? segments.slice(0, -1) : segments
}

export const groupBy = <A, K>(items: Iterable<A>, keyOf: (item: A) => K): Map<K, Array<A>> => {
  const groups = new Map<K, Array<A>>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group === undefined) groups.set(key, [item])
    else group.push(item)
  }
  return groups
}

const candidateOf = <F extends File>(file: F, asked: ReturnType<typeof askedAbout>): Candidate<F> => {
  const byContent = file.profile.isGenerated ? "generated" : undefined
  const byName = kindOf(file.name)
  const kind = file.isInWorktree ? "worktree" : LAST.has(byName) ? byName : (byContent ?? byName)
  const signals = fileSignals()
  signals.size = Math.log(50 + file.tokens)
  if (kind === "test" || kind === "docs") {
    signals[kind] = 1
    signals[`${kind}Asked`] = Number(asked.get(kind) === "title")
    signals.testMentioned = Number(kind === "test" && asked.get(kind) === "body")
  } else if (kind !== "source") {
    signals[kind === "config" ? "config" : "aside"] = 1
    signals.asideAsked = Number(asked.get(kind) === "title")
  }
  return { file, kind, module: moduleOf(file.name), signals, lines: [], isLast: LAST.has(kind) && !asked.has(kind) }
}

/** Scores the text and the words of defined names with BM25. Returns the rarity of each of the question's terms. */
function* matchText(candidates: ReadonlyArray<Candidate>, question: Question): Work<Map<Terms.Term, number>> {
  const find = Profile.finder(question.terms.keys())
  const holders = new Map<Terms.Term, number>()
  const hits: Array<Array<number>> = []
  for (const { file } of candidates) {
    const postings = find(file.profile)
    for (const posting of postings) {
      const term = Profile.termOf(posting)
      holders.set(term, (holders.get(term) ?? 0) + 1)
    }
    if (hits.push(postings) % FILES_PER_STEP === 0) yield
  }

  const mean = (sizeOf: (profile: Profile.Profile) => number) =>
    candidates.reduce((sum, { file }) => sum + sizeOf(file.profile), 1) / candidates.length
  const [meanLength, meanNames] = [mean(({ length }) => length), mean(({ names }) => names.length)]
  const rarities = new Map([...holders].map(([term, count]) => [term, Terms.rarity(count, candidates.length)]))
  for (const [index, { file, signals }] of candidates.entries()) {
    const inName = Terms.saturation(1, file.profile.names.length / meanNames / 4)
    for (const posting of hits[index] ?? []) {
      const term = Profile.termOf(posting)
      const weight = question.terms.get(term) ?? 0
      const rarity = rarities.get(term) ?? 0
      const match = rarity * Terms.saturation(Profile.countOf(posting), file.profile.length / meanLength)
      signals.text += weight * match
      if (question.titleTerms.has(term)) signals.title += match
      if (Profile.isInName(posting)) signals.nameWords += weight * rarity * inName
    }
    if (index % FILES_PER_STEP === 0) yield
  }
  return rarities
}

/** Shares the weight of each name among the files that define it. */
export const creditDefiners = (
  candidates: ReadonlyArray<Candidate>,
  names: ReadonlyMap<Terms.Term, number>,
  signal: FileSignal
): void => {
  const found: Array<readonly [Terms.Term, Candidate]> = []
  for (const candidate of candidates) {
    if (candidate.isLast) continue
    for (const name of candidate.file.profile.names) if (names.has(name)) found.push([name, candidate])
  }
  for (const [name, definers] of groupBy(found, ([name]) => name)) {
    // A test's stand-in for a name takes nothing from the real one.
    const sources = definers.filter(([, { kind }]) => kind === "source").length
    for (const [, { kind, signals }] of definers) {
      const share = (names.get(name) ?? 0) / (kind === "source" ? sources : definers.length)
      signals[signal] += share
      if (signal === "defines") signals.definesBest = Math.max(signals.definesBest, Math.log1p(share))
    }
  }
}

/** Scores the words of a file's own name, and those of its folders. */
function* matchPaths(
  candidates: ReadonlyArray<Candidate>,
  question: Question,
  rarities: Corpus["rarities"]
): Work<void> {
  const holders = new Map<Terms.Term, number>()
  const asked = (terms: ReadonlyArray<Terms.Term>) => [...new Set(terms.filter((term) => question.terms.has(term)))]
  const askedIn = new Map<string, Array<Terms.Term>>()
  const matches = []
  for (const [index, { module, file, signals }] of candidates.entries()) {
    const segments = file.name.split("/")
    const stem = (segments[module.length - 1] ?? "").replace(/(?<=.)\.[^.]*$/, "").replaceAll("-", "_")
    const terms = Terms.of(stem)
    const own = asked(terms)
    const folder = segments.slice(0, module.length - 1).join("/")
    const folders = askedIn.get(folder) ?? asked(Terms.of(folder))
    askedIn.set(folder, folders)
    if (index % FILES_PER_STEP === 0) yield
    if (own.length === 0 && folders.length === 0) continue
    for (const term of new Set([...own, ...folders])) holders.set(term, (holders.get(term) ?? 0) + 1)
    matches.push({ signals, own, folders, share: own.length / (new Set(terms).size || 1) })
  }
  const weigh = (terms: ReadonlyArray<Terms.Term>) =>
    terms.reduce((sum, term) => {
      const rarity = Terms.rarity(holders.get(term) ?? 0, candidates.length) * (1 + (rarities.get(term) ?? 0))
      return sum + (question.terms.get(term) ?? 0) * Math.sqrt(rarity)
    }, 0)
  for (const { folders, own, share, signals } of matches) {
    signals.fileName = weigh(own) * Math.sqrt(share)
    signals.folders = weigh(folders)
  }
}

/** Of the files, those whose segments end most like the mention's, and in how many segments they agree. */
const closest = (
  mention: ReadonlyArray<string>,
  files: ReadonlyArray<Candidate>,
  segmentsOf: (candidate: Candidate) => ReadonlyArray<string>
) => {
  const groups = groupBy(files, (candidate) => {
    const segments = segmentsOf(candidate)
    let agreed = 0
    while (agreed < mention.length && mention.at(-1 - agreed) === segments.at(-1 - agreed)) agreed++
    return agreed
  })
  const agreed = Math.max(0, ...groups.keys())
  const best = groups.get(agreed) ?? []
  // A copy in a work tree is meant only by a path that fits it better than the original.
  const originals = best.filter(({ kind }) => kind !== "worktree")
  return { agreed, best: originals.length > 0 ? originals : best }
}

/** A name that fits more files than this does not single any out. */
const MAX_MEANT = 3

const matchQuotedPaths = (candidates: ReadonlyArray<Candidate>, paths: ReadonlyArray<Mention>): void => {
  const segmentsOf = ({ file }: Candidate) => file.name.toLowerCase().split("/")
  const byName = groupBy(candidates, ({ file }) => file.name.slice(file.name.lastIndexOf("/") + 1).toLowerCase())
  let frames = 0
  for (const [, mentions] of groupBy(paths, ({ segments }) => segments.join("/"))) {
    const segments = mentions[0]?.segments ?? []
    const name = segments.at(-1) ?? ""
    const namesakes = byName.get(name) ?? (segments.length === 1 ? byName.get(`${name}.md`) : undefined) ?? []
    const { agreed, best } = closest(segments, namesakes, segmentsOf)
    // A file of the same name in another folder is most likely another project's.
    const isForeign = agreed === 1 && segments.length > 2 && best.every(({ file }) => file.name.includes("/"))
    if (best.length === 0 || isForeign) continue
    const lines = mentions.flatMap(({ line }) => line ?? [])
    if (lines.length > 0) frames++
    for (const candidate of best) {
      const { signals } = candidate
      signals.quoted = Math.max(signals.quoted, 1 / best.length)
      if (lines.length > 0) signals.frame = Math.max(signals.frame, 1 / frames / best.length)
      candidate.lines.push(...lines)
      if (best.length <= MAX_MEANT) candidate.isLast = false
    }
  }
}

/** Credits the files that dotted names or import paths lead to. The names may go on to something inside the file. */
export const creditModules = (
  byModule: ReadonlyMap<string | undefined, ReadonlyArray<Candidate>>,
  segments: ReadonlyArray<string>,
  minAgreed: number,
  credit: (candidate: Candidate, share: number) => void
): void => {
  for (let end = segments.length; end >= minAgreed; end--) {
    const { agreed, best } = closest(
      segments.slice(0, end),
      byModule.get(segments[end - 1]) ?? [],
      ({ module }) => module
    )
    if (agreed < minAgreed) continue
    for (const candidate of best) credit(candidate, 1 / best.length)
    return
  }
}

export const byModuleName = (candidates: ReadonlyArray<Candidate>): Map<string | undefined, Array<Candidate>> =>
  groupBy(candidates, ({ module }) => module.at(-1))

/** Code that much else imports is behind many faults, and explains the rest. */
const weighImporters = (candidates: ReadonlyArray<Candidate>, byModule: ReturnType<typeof byModuleName>): void => {
  const importers = new Map<Terms.Term, number>()
  for (const { file } of candidates) {
    for (const segment of file.profile.imported) importers.set(segment, (importers.get(segment) ?? 0) + 1)
  }
  for (const [name = "", namesakes] of byModule) {
    const sources = namesakes.filter(({ kind }) => kind === "source")
    const count = (importers.get(Terms.exact(name)) ?? 0) / sources.length
    for (const { signals } of sources) signals.importers = Math.log1p(count) / Math.log1p(candidates.length)
  }
}

/** After this many commits, a change counts for half. */
const HALF_AGE = 15

const matchHistory = (corpus: Corpus, question: Question, { commits, uncommitted }: History): void => {
  const byPath = new Map(corpus.candidates.map(({ file, signals }) => [file.path, signals]))
  for (const [age, { paths, subject }] of commits.entries()) {
    const terms = [...new Set(Terms.of(subject))]
    const shared = terms.reduce(
      (sum, term) => sum + (question.terms.get(term) ?? 0) * (corpus.rarities.get(term) ?? 0),
      0
    )
    // A commit that touches many files says little about each.
    const focus = 1 / Math.sqrt(paths.length)
    for (const path of paths) {
      const signals = byPath.get(path)
      if (signals === undefined) continue
      signals.recent = Math.max(signals.recent, focus / (1 + age / HALF_AGE))
      signals.similarCommit = Math.max(signals.similarCommit, (focus * shared) / Math.sqrt(terms.length + 4))
    }
  }
  for (const path of uncommitted) {
    const signals = byPath.get(path)
    if (signals !== undefined) signals.uncommitted = 1
  }
}

export function* assess<F extends File>(
  files: ReadonlyArray<F>,
  question: Question,
  history: History
): Work<Corpus<F>> {
  const asked = askedAbout(question)
  const candidates: Array<Candidate<F>> = []
  for (const file of files) if (candidates.push(candidateOf(file, asked)) % FILES_PER_STEP === 0) yield

  const rarities = yield* matchText(candidates, question)
  yield* matchPaths(candidates, question, rarities)
  matchQuotedPaths(candidates, question.paths)
  const byModule = byModuleName(candidates)
  for (const { segments } of question.modules) {
    creditModules(byModule, segments, 2, ({ signals }, share) => {
      signals.module = Math.max(signals.module, share)
    })
    yield
  }
  weighImporters(candidates, byModule)
  creditDefiners(candidates, question.names, "defines")
  for (const { signals } of candidates) signals.defines = Math.log1p(signals.defines)
  matchHistory({ candidates, rarities }, question, history)
  scale(candidates, ["text", "title", "nameWords", "fileName", "folders", "similarCommit"], ({ isLast }) => !isLast)
  return { candidates, rarities }
}
