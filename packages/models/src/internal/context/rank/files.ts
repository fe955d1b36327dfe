/** What speaks for each file before any is read: its profile in the index, its path and its history. */
import type { Work } from "../pace.js"
import { type Candidate, candidateOf, credit, Signal } from "./candidate.js"
import type { File } from "./file.js"
import { askedAbout } from "./kinds.js"
import * as Profile from "./profile.js"
import type { Mention, Question } from "./question.js"
import * as Terms from "./terms.js"

export interface Commit {
  readonly subject: string
  readonly paths: ReadonlyArray<string>
}

export interface History {
  /** The newest comes first. */
  readonly commits: ReadonlyArray<Commit>
  readonly uncommitted: ReadonlyArray<string>
}

export interface Tree {
  readonly files: ReadonlyArray<File>
  readonly history: History
  /** Whether a file lies in a work tree of git's inside the attached folder, and so is a copy of another. */
  readonly isInWorktree: (path: string) => boolean
}

export interface Corpus {
  readonly candidates: ReadonlyArray<Candidate>
  /** By the last part of their modules. */
  readonly byModule: ReadonlyMap<string, ReadonlyArray<Candidate>>
  /** Of each of the question's terms. */
  readonly rarities: ReadonlyMap<Terms.Term, number>
  /** How well each file's text matches. */
  readonly text: ReadonlyMap<Candidate, number>
}

export const FILES_PER_STEP = 256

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

/** Scores the text and the words of defined names with BM25. */
function* matchText(candidates: ReadonlyArray<Candidate>, question: Question): Work<Pick<Corpus, "rarities" | "text">> {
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
  const [text, title, nameWords] = [new Signal(), new Signal(), new Signal()]
  const weigh = (candidate: Candidate, postings: ReadonlyArray<number>) => {
    const { length, names } = candidate.file.profile
    const sums = { text: 0, title: 0, nameWords: 0 }
    for (const posting of postings) {
      const term = Profile.termOf(posting)
      const weight = question.terms.get(term) ?? 0
      const rarity = rarities.get(term) ?? 0
      const match = rarity * Terms.saturation(Profile.countOf(posting), length / meanLength)
      sums.text += weight * match
      if (question.titleTerms.has(term)) sums.title += match
      if (Profile.isInName(posting)) sums.nameWords += weight * rarity
    }
    text.add(candidate, sums.text)
    title.add(candidate, sums.title)
    nameWords.add(candidate, sums.nameWords * Terms.saturation(1, names.length / meanNames / 4))
  }
  for (let index = 0; index < candidates.length; index++) {
    weigh(candidates[index] as Candidate, hits[index] ?? [])
    if (index % FILES_PER_STEP === 0) yield
  }
  text.scale().creditAs("text")
  title.scale().creditAs("title")
  nameWords.scale().creditAs("nameWords")
  return { rarities, text }
}

/** Shares the weight of each name among the files that define it. Gives each file's sum, and its largest share. */
export const shareAmongDefiners = (
  candidates: ReadonlyArray<Candidate>,
  names: ReadonlyMap<Terms.Term, number>
): { readonly sum: Signal; readonly best: Signal } => {
  const sought = new Terms.Sought(names.keys())
  const found: Array<{ readonly name: Terms.Term; readonly candidate: Candidate }> = []
  for (const candidate of candidates) {
    if (candidate.isLast) continue
    for (const name of sought.among(candidate.file.profile.names)) found.push({ name, candidate })
  }
  const [sum, best] = [new Signal(), new Signal()]
  for (const [name, definers] of groupBy(found, ({ name }) => name)) {
    // A test's stand-in for a name takes nothing from the real one.
    const sources = definers.filter(({ candidate }) => candidate.kind === "source").length
    for (const { candidate } of definers) {
      const share = (names.get(name) ?? 0) / (candidate.kind === "source" ? sources : definers.length)
      sum.add(candidate, share)
      best.raise(candidate, share)
    }
  }
  return { sum, best }
}

/** Scores the words of a file's own name, and those of its folders. */
function* matchPaths({ candidates, rarities }: Corpus, question: Question): Work<void> {
  const holders = new Map<Terms.Term, number>()
  const isAsked = (term: Terms.Term) => question.terms.has(term)
  const matches = []
  for (const [folder, inFolder] of groupBy(candidates, ({ file }) => file.moduleFolder)) {
    const folders = [...new Set(Terms.of(folder).filter(isAsked))]
    for (const candidate of inFolder) {
      const own = candidate.file.moduleTerms.filter(isAsked)
      if (own.length === 0 && folders.length === 0) continue
      for (const term of new Set([...own, ...folders])) holders.set(term, (holders.get(term) ?? 0) + 1)
      matches.push({ candidate, own, folders })
    }
    yield
  }
  const weigh = (terms: ReadonlyArray<Terms.Term>) =>
    terms.reduce((sum, term) => {
      const rarity = Terms.rarity(holders.get(term) ?? 0, candidates.length) * (1 + (rarities.get(term) ?? 0))
      return sum + (question.terms.get(term) ?? 0) * Math.sqrt(rarity)
    }, 0)
  const [byName, byFolders] = [new Signal(), new Signal()]
  for (const { candidate, folders, own } of matches) {
    byName.add(candidate, weigh(own) * Math.sqrt(own.length / (candidate.file.moduleTerms.length || 1)))
    byFolders.add(candidate, weigh(folders))
  }
  byName.scale().creditAs("fileName")
  byFolders.scale().creditAs("folders")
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
  const bases = new Set(paths.flatMap(({ segments }) => [segments.at(-1), `${segments.at(-1)}.md`]))
  const named = candidates.filter(({ file }) => bases.has(file.base))
  const byName = groupBy(named, ({ file }) => file.base)
  const [quoted, frame] = [new Signal(), new Signal()]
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
      quoted.raise(candidate, 1 / best.length)
      if (lines.length > 0) frame.raise(candidate, 1 / frames / best.length)
      candidate.lines.push(...lines)
      if (best.length <= MAX_MEANT) candidate.isLast = false
    }
  }
  quoted.creditAs("quoted")
  frame.creditAs("frame")
}

/** Raises the files that a dotted name or an import path leads to. The name may go on to something inside the file. */
export const raiseModules = (
  signal: Signal,
  { byModule }: Corpus,
  segments: ReadonlyArray<string>,
  minAgreed: number
): void => {
  for (let end = segments.length; end >= minAgreed; end--) {
    const namesakes = byModule.get(segments[end - 1] ?? "") ?? []
    const { agreed, best } = closest(segments.slice(0, end), namesakes, ({ file }) => file.module)
    if (agreed < minAgreed) continue
    for (const candidate of best) signal.raise(candidate, 1 / best.length)
    return
  }
}

function* matchModules(corpus: Corpus, { modules }: Question): Work<void> {
  const meant = new Signal()
  for (const { segments } of modules) {
    raiseModules(meant, corpus, segments, 2)
    yield
  }
  meant.creditAs("module")
}

const matchDefinedNames = ({ candidates }: Corpus, { names }: Question): void => {
  const { best, sum } = shareAmongDefiners(candidates, names)
  sum.creditAs("defines", Math.log1p)
  best.creditAs("definesBest", Math.log1p)
}

/** Code that much else imports is behind many faults, and explains the rest. */
const weighImporters = ({ byModule, candidates }: Corpus): void => {
  const importers = new Map<Terms.Term, number>()
  const count = (segment: Terms.Term) => void importers.set(segment, (importers.get(segment) ?? 0) + 1)
  for (const { file } of candidates) file.profile.imported.forEach(count)
  byModule.forEach((namesakes, name) => {
    const sources = namesakes.filter(({ kind }) => kind === "source")
    const each = (importers.get(Terms.exact(name)) ?? 0) / sources.length
    for (const source of sources) credit(source, "importers", Math.log1p(each) / Math.log1p(candidates.length))
  })
}

/** After this many commits, a change counts for half. */
const HALF_AGE = 15

const matchHistory = (corpus: Corpus, question: Question, { commits, uncommitted }: History): void => {
  const byPath = new Map<string, Candidate>()
  for (const candidate of corpus.candidates) byPath.set(candidate.file.path, candidate)
  const [recent, similar, edited] = [new Signal(), new Signal(), new Signal()]
  for (const [age, { paths, subject }] of commits.entries()) {
    const terms = [...new Set(Terms.of(subject))]
    const shared = terms.reduce(
      (sum, term) => sum + (question.terms.get(term) ?? 0) * (corpus.rarities.get(term) ?? 0),
      0
    )
    // A commit that touches many files says little about each.
    const focus = 1 / Math.sqrt(paths.length)
    for (const path of paths) {
      const candidate = byPath.get(path)
      if (candidate === undefined) continue
      recent.raise(candidate, focus / (1 + age / HALF_AGE))
      similar.raise(candidate, (focus * shared) / Math.sqrt(terms.length + 4))
    }
  }
  for (const path of uncommitted) {
    const candidate = byPath.get(path)
    if (candidate !== undefined) edited.raise(candidate, 1)
  }
  recent.creditAs("recent")
  similar.scale().creditAs("similarCommit")
  edited.creditAs("uncommitted")
}

export function* assess({ files, history, isInWorktree }: Tree, question: Question): Work<Corpus> {
  const asked = askedAbout(question)
  const candidates = files.map((file) => candidateOf(file, isInWorktree(file.path) ? "worktree" : file.kind, asked))
  // This settles which files go last, which the later steps go by.
  matchQuotedPaths(candidates, question.paths)
  for (const candidate of candidates) if (candidate.isLast) credit(candidate, "last")
  yield

  const byModule = groupBy(candidates, ({ file }) => file.module.at(-1) ?? "")
  const corpus = { candidates, byModule, ...(yield* matchText(candidates, question)) }
  yield* matchPaths(corpus, question)
  yield* matchModules(corpus, question)
  matchDefinedNames(corpus, question)
  yield
  weighImporters(corpus)
  matchHistory(corpus, question, history)
  return corpus
}
