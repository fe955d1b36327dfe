// Makes cases from a repository's history: a commit's message is the question, and the lines it changed are the answer.
// node bench/retrieval/cases.mjs NAME GIT_DIR [COUNT] [SKIP] > cases.jsonl
import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"

const COMMITS = 4_000
const MAX_HUNKS = 3
const MIN_WORDS = 7
/** Of a repository's cases, the share that is about each kind of file. */
const SHARES = { code: 0.6, test: 0.2, docs: 0.2 }
/** Such a message does not say where the change is. */
const CHORE = /typo|spell|bump|upgrade|release|version|revert|lint|format|\bdeps?\b|changelog|cop offen|merge/i

// Written apart from the ranker's own idea of these kinds, so that a mistake there shows here.
const kindOf = (file) => {
  if (/change(log|s|set)|history|news|release/i.test(file)) return "ignored"
  if (/\.(md|mdx|rst|adoc)$/.test(file)) return "docs"
  if (!/\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|c|cc|cpp|h|tcl|ex|scala)$/.test(file)) return "other"
  return /test|spec\b/i.test(file) ? "test" : "code"
}

/** The one source file that a commit changed; or its one test or page, if it changed nothing else. */
const subjectOf = (changes) => {
  const kept = changes.filter(({ kind }) => kind !== "ignored")
  const code = kept.filter(({ kind }) => kind === "code")
  const subjects = code.length > 0 ? code : kept
  return subjects.length === 1 && subjects[0].status === "M" ? subjects[0] : undefined
}

const withoutTrailers = (message) => message.replace(/^[\w-]+-by:.*$|\(#\d+\)|\S+@\S+\.\w+/gim, "").trim()

/** The newest `count` cases, after the newest `skip` commits. */
export const casesOf = (repo, gitDir, count, skip = 0) => {
  const git = (...args) => execFileSync("git", ["-C", gitDir, ...args], { encoding: "utf8", maxBuffer: 1e9 })
  const range = [`--max-count=${COMMITS}`, `--skip=${skip}`, "--no-merges"]
  const log = git("log", ...range, "--no-renames", "--name-status", "--format=%x01%H %P%x02%B%x02")
  const cases = []
  for (const record of log.split("\x01").slice(1)) {
    const [ids, message, names] = record.split("\x02")
    const [fix, commit] = ids.split(" ")
    const rows = names.split("\n").flatMap((row) => (row === "" ? [] : [row.split("\t")]))
    const { file, kind } = subjectOf(rows.map(([status, file]) => ({ status, file, kind: kindOf(file) }))) ?? {}
    const question = withoutTrailers(message)
    if (!commit || !(cases.filter((one) => one.kind === kind).length < count * SHARES[kind])) continue
    if (question.split(/\s+/).length < MIN_WORDS || CHORE.test(question.split("\n")[0])) continue
    if (cases.some((one) => one.file === file)) continue
    const hunks = [...git("diff", "--unified=0", commit, fix, "--", file).matchAll(/^@@ -(\d+)/gm)]
    const lines = hunks.map(([, line]) => Math.max(1, Number(line)))
    if (lines.length === 0 || lines.length > MAX_HUNKS) continue
    cases.push({ id: `${repo}@${fix.slice(0, 10)}`, repo, kind, commit, file, lines, question })
  }
  return cases
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [repo, gitDir, count = "30", skip = "0"] = process.argv.slice(2)
  for (const one of casesOf(repo, gitDir, Number(count), Number(skip))) console.log(JSON.stringify(one))
}
