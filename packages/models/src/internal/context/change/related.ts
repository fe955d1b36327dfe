/**
 * Finds what a reader of a change needs beside it: the code that uses the changed definitions, the functions that the
 * added lines call, and the tests of the changed files. It goes by names and imports, and does not resolve types.
 */
import * as Path from "node:path"
import * as Content from "../content.js"
import { type Definition, definitions } from "../definitions.js"
import * as Disk from "../disk.js"
import * as Frame from "../frame.js"
import type { Guard } from "../guard.js"
import { limits } from "../limits.js"
import type { Work } from "../pace.js"
import type { Range } from "../ranges.js"
import { groupBy } from "../rank/files.js"
import { imports } from "../rank/imports.js"
import { type Kind, kindOf } from "../rank/kinds.js"
import { type ChangedFile, innermost, type Side } from "./patch.js"
import type { Screened } from "./screen.js"

/** A part of a file that is worth sending. */
export interface Passage {
  readonly path: string
  /** Absent for the whole file. */
  readonly lines?: Range | undefined
  /** The definition that holds it. */
  readonly inside?: Definition | undefined
}

/** The definition around a line, if it has at most `most` lines, or else that many around the line. */
export const around = (path: string, side: Pick<Side, "definitions">, line: number, most: number): Passage => {
  const inside = innermost(side.definitions, line)
  if (inside !== undefined && inside.end - inside.line < most) {
    return { path, inside, lines: [Math.max(1, Math.min(inside.line, line - 2)), Math.max(inside.end, line + 2)] }
  }
  return { path, inside, lines: [Math.max(1, line - most / 4), line + most / 4] }
}

/** A name whose meaning the change may have altered. */
interface Subject {
  readonly file: ChangedFile
  readonly weight: number
}

const MAX_SUBJECTS = 500
const IDENTIFIER = /^[\p{L}_$][\p{L}\p{N}_$]+$/u
const TYPE = /\b(?:class|impl|struct|interface|trait|object|module|mod|namespace|enum|extension|record|protocol)\b/
/** Nobody calls these by name, so the uses of their type stand for theirs. */
const IMPLICIT = /^(?:constructor|initialize|__\w+__)$/

/** The function or member that others can name. A local function counts as the one around it. */
const exposedBy = (definition: Definition, lines: ReadonlyArray<string>): Definition => {
  const { name, parent } = definition
  if (parent === undefined) return definition
  return IMPLICIT.test(name) || !TYPE.test(lines[parent.line - 1] ?? "") ? exposedBy(parent, lines) : definition
}

const subjectsOf = (files: ReadonlyArray<ChangedFile>): Map<string, Array<Subject>> => {
  const subjects = new Map<string, Array<Subject>>()
  for (const file of files.filter(({ kind }) => kind === "source")) {
    for (const row of file.hunks.flat()) {
      const [side, line] = row.mark === "-" ? [file.before, row.before] : [file.after, row.after]
      const inside = row.mark === " " || row.text.trim() === "" ? undefined : innermost(side?.definitions ?? [], line)
      if (side === undefined || inside === undefined) continue
      const { line: first, name } = exposedBy(inside, side.lines)
      const known = subjects.get(name) ?? []
      if (!IDENTIFIER.test(name) || subjects.size >= MAX_SUBJECTS || known.some((one) => one.file === file)) continue
      subjects.set(name, [...known, { file, weight: TYPE.test(side.lines[first - 1] ?? "") ? 0.4 : 1 }])
    }
  }
  return subjects
}

/** Languages that can call each other. Any other goes by its extension. */
const FAMILIES = [
  /^(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  /^(?:c|cc|cpp|cxx|h|hh|hpp|mm?)$/,
  /^(?:java|kts?|scala)$/,
  /^py[ix]?$/,
  /^exs?$/
]

const familyOf = (path: string): string | RegExp => {
  const extension = Path.extname(path).slice(1).toLowerCase()
  return FAMILIES.find((family) => family.test(extension)) ?? extension
}

/** The name that imports and tests know a file by. */
const moduleOf = (path: string): string => {
  const stem = Path.basename(path).replace(/\..*/, "")
  const name = /^(?:index|__init__|mod)$/.test(stem) ? Path.basename(Path.dirname(path)) : stem
  return name.replace(/^test[_-]|[_-](?:test|spec)$|(?<=[a-z])(?:Tests?|Spec)$/g, "").toLowerCase()
}

const COMMENT_OR_IMPORT = /^\s*(?:\/[/*]|\*[ /]|#|--\s|(?:import|from|use|using)\s|export (?:type )?\{|[\w$]+,?$)/
const MAX_LINE_LENGTH = 1_000
const USE_LINES = 32

interface Use extends Passage {
  readonly name: string
  readonly weight: number
  /** How sure it is that the name means the changed definition, going by the file alone. 0 when nothing says so. */
  readonly link: number
}

/** The uses of the subjects in one file, and the subjects that it defines for itself. */
const usesIn = (path: string, text: string, names: RegExp, subjects: ReadonlyMap<string, ReadonlyArray<Subject>>) => {
  const lines = Frame.linesOf(text)
  const side = { definitions: definitions(path, lines) }
  const own = side.definitions.filter(({ name }) => subjects.has(name))
  const imported = new Set(imports(text).flat())
  const linkTo = (name: string, { file }: Subject): number => {
    const folder = Path.dirname(file.path)
    if (file.path === path || imported.has(moduleOf(file.path))) return 1
    if (own.some((definition) => definition.name === name)) return 0
    return folder === Path.dirname(path) || imported.has(Path.basename(folder).toLowerCase()) ? 0.6 : 0
  }

  const uses: Array<Use> = []
  for (const [index, line] of lines.entries()) {
    if (line.length > MAX_LINE_LENGTH || COMMENT_OR_IMPORT.test(line)) continue
    for (const { 0: name, index: column } of line.matchAll(names)) {
      if (own.some((definition) => definition.name === name && definition.line === index + 1)) continue
      const meant = (subjects.get(name) ?? []).filter(({ file }) => familyOf(file.path) === familyOf(path))
      if (meant.length === 0) continue
      const isCall = /^[(<]/.test(line.slice(column + name.length))
      const weight = Math.max(...meant.map((subject) => subject.weight)) * (isCall ? 1 : 0.3)
      const link = Math.max(...meant.map((subject) => linkTo(name, subject)))
      uses.push({ ...around(path, side, index + 1, USE_LINES), name, weight, link })
    }
  }
  const namesakes = own.filter(({ name }) => !subjects.get(name)?.some(({ file }) => file.path === path))
  return { uses, namesakes: namesakes.map(({ name }) => name) }
}

/** What the added lines of a file call, and where that is likely to be defined. */
interface Calls {
  readonly names: ReadonlySet<string>
  readonly folder: string
  readonly imported: ReadonlySet<string>
}

const callsOf = ({ after, hunks, path }: ChangedFile): Calls => {
  const added = hunks.flat().filter(({ mark, text }) => mark === "+" && text.length <= MAX_LINE_LENGTH)
  const names = new Set(added.flatMap(({ text }) => text.match(/(?<![\w$])[\w$]{3,}(?=\()/g) ?? []))
  for (const { name } of after?.definitions ?? []) names.delete(name)
  return { names, folder: Path.dirname(path), imported: new Set(imports(after?.lines.join("\n") ?? "").flat()) }
}

const CALLEE_LINES = 40

/** The definitions in one file that added lines call, if their file imports this one or lies beside it. */
const calleesIn = (path: string, text: string, calls: ReadonlyArray<Calls>) => {
  const [folder, module] = [Path.dirname(path), moduleOf(path)]
  const near = calls.filter((one) => one.names.size > 0 && (one.folder === folder || one.imported.has(module)))
  const defined = near.length === 0 ? [] : definitions(path, Frame.linesOf(text))
  return defined
    .filter(({ name }) => near.some(({ names }) => names.has(name)))
    .map((inside) => ({
      path,
      inside,
      lines: [inside.line, Math.min(inside.end, inside.line + CALLEE_LINES)] as const
    }))
}

/** A test is named after its module. It is another's if a namesake of the changed file lies beside it. */
const testsOf = (sources: ReadonlyArray<ChangedFile>, kinds: ReadonlyMap<string, Kind>): Set<string> => {
  const changed = new Set(sources.map(({ path }) => path))
  const modules = new Set(sources.map(({ path }) => moduleOf(path)))
  const namesakes = [...kinds.keys()].filter((path) => modules.has(moduleOf(path)))
  const placeOf = (path: string) => Path.join(Path.dirname(path), moduleOf(path))
  const taken = new Set(namesakes.filter((path) => kinds.get(path) === "source" && !changed.has(path)).map(placeOf))
  return new Set(namesakes.filter((path) => kinds.get(path) === "test" && !taken.has(placeOf(path))))
}

/** A use in a test, against one in the code. */
const TEST_WEIGHT = 0.5
/** Of a use that no import explains: where the name is defined once, and where others have it too. */
const UNLINKED = { unique: 0.6, shared: 0.15 }
/** Of a called function that is defined once. A name that more files define than this says nothing. */
const CALLEE = { worth: 0.2, most: 2 }
const TEST_FILE_WORTH = 0.2
const MAX_TEST_FILE_LENGTH = 16_000
const MIN_WORTH = 0.025

export interface Related {
  /** The most useful comes first. Every name has its first uses before any has its twentieth. */
  readonly passages: ReadonlyArray<Passage>
  /** Time ran out before this many files were searched. */
  readonly unsearched: number
}

export function* find(guard: Guard, { files, readable }: Screened): Work<Related> {
  const subjects = subjectsOf(files)
  const escaped = [...subjects.keys()].map((name) => name.replaceAll("$", "\\$"))
  const names = new RegExp(String.raw`(?<![\w$])(?:${escaped.join("|") || "(?!)"})(?![\w$])`, "g")
  const sources = files.filter(({ kind }) => kind === "source")
  const families = new Set(sources.map(({ path }) => familyOf(path)))
  const candidates = [...readable].filter((path) => families.has(familyOf(path)))
  const kinds = new Map(candidates.map((path) => [path, kindOf(guard.name(path))]))
  const tests = testsOf(sources, kinds)
  const calls = sources.map(callsOf)

  const uses: Array<Use> = []
  const callees: Array<Passage> = []
  const shared = new Set<string>()
  const ranked: Array<readonly [Passage, number]> = []
  const deadline = performance.now() + limits.callerSeconds * 1000
  let unsearched = candidates.length
  for (const [path, kind] of kinds) {
    if (performance.now() > deadline) break
    unsearched--
    const text = kind === "source" || kind === "test" || kind === "example" ? Content.load(guard, path) : undefined
    yield
    if (typeof text !== "string") continue
    if (tests.has(path) && text.length <= MAX_TEST_FILE_LENGTH) ranked.push([{ path }, TEST_FILE_WORTH])
    if (kind === "source") callees.push(...calleesIn(path, text, calls))
    if (text.search(names) < 0) continue
    const found = usesIn(path, text, names, subjects)
    for (const use of found.uses) uses.push(kind === "source" ? use : { ...use, weight: use.weight * TEST_WEIGHT })
    if (kind === "source") for (const name of found.namesakes) shared.add(name)
  }

  for (const [name, ofName] of groupBy(uses, (use) => use.name)) {
    const unlinked = shared.has(name) ? UNLINKED.shared : UNLINKED.unique
    const scored = ofName.map((use) => [use, use.weight * Math.max(use.link, unlinked)] as const)
    scored.sort(([, a], [, b]) => b - a)
    for (const [index, [use, score]] of scored.entries()) ranked.push([use, score / Math.sqrt(index + 1)])
  }
  for (const namesakes of groupBy(callees, ({ inside }) => inside?.name).values()) {
    if (namesakes.length <= CALLEE.most)
      for (const one of namesakes) ranked.push([one, CALLEE.worth / namesakes.length])
  }
  const worthy = ranked.filter(([, worth]) => worth >= MIN_WORTH).sort(([, a], [, b]) => b - a)
  return { passages: worthy.map(([passage]) => passage), unsearched }
}

const GUIDELINES = [
  "AGENTS.md",
  "CLAUDE.md",
  "GEMINI.md",
  "REVIEW.md",
  ".cursorrules",
  ".github/copilot-instructions.md"
]

/** The files that tell agents a project's conventions, in the folders of the changed files and above them. */
export const guidelinesOf = ({ files, readable }: Screened): Array<string> => {
  const folders = Disk.foldersAbove(files)
  const outermostFirst = [...folders].sort((a, b) => a.length - b.length)
  const paths = outermostFirst.flatMap((folder) => GUIDELINES.map((name) => Path.join(folder, name)))
  return paths.filter((path) => readable.has(path))
}
