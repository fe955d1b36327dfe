/** Tells source code from tests, docs and the files that nobody reads, and whether a question is about one of those. */
import type { Question } from "./question.js"

export type Kind =
  | "worktree"
  | "lock"
  | "translation"
  | "generated"
  | "fixture"
  | "vendored"
  | "changelog"
  | "test"
  | "example"
  | "docs"
  | "config"
  | "source"

const LANGUAGE = "(?:ar|cs|de|es|fa|fr|he|hi|hu|id|it|ja|ko|nl|pl|pt|ru|sv|th|tr|uk|vi|zh)(?:[-_][a-z]{2,4})?"

/** The first kind whose pattern matches the path, with a slash before it, is the file's. */
const PATHS: ReadonlyArray<readonly [Kind, RegExp]> = [
  ["lock", /\.lock(?:file|b)?$|[.-]lock\.(?:json|ya?ml|hcl)$|\/(?:go\.sum|npm-shrinkwrap\.json|package\.resolved)$/i],
  ["translation", /\.(?:pot?|xlf|xliff|arb|strings|resx|ftl)$/i],
  [
    "translation",
    /\/(?:locales?|i18n|l10n|translations?|lang)\/(?:.*\.(?:json|ya?ml|properties|xml|mdx?)$|[a-z]{2}(?:[-_]\w{2,4})?(?:\/.*)?\.(?:js|ts|php)$)/i
  ],
  [
    "translation",
    new RegExp(String.raw`(?:/docs?/${LANGUAGE}/.*|[._-]${LANGUAGE}(?<=readme.*|\.${LANGUAGE}))\.(?:mdx?|rst)$`, "i")
  ],
  ["generated", /\.(?:min\.\w+|map|svg|pb\.\w+|g\.dart|generated\.\w+)$|_pb2\.pyi?$|\/(?:dist|_*generated_*)\//i],
  ["fixture", /\/(?:_*fixtures?_*|test_?data|__snapshots__|cassettes|golden)\/|\.(?:snap|golden|csv|tsv)$/i],
  ["vendored", /\/(?:_?vendor(?:ed)?|third[_-]?party|node_modules|site-packages|extern|deps)\//i],
  ["changelog", /(?:\/(?:change(?:log|s)|release[_-]?notes)|^\/(?:history|news))(?:\.(?:mdx?|rst|txt|adoc))?$/i],
  ["changelog", /\/(?:\.changeset|changelogs?|changes|relnotes|releases|whats_?new)\/.*\.(?:mdx?|rst|txt)$/i],
  [
    "test",
    /\/(?:_*tests?_*|specs?|testing|e2e)\/|\/(?:test_[^/]*|conftest\.py|tests?\.\w+)$|[._-](?:test|spec)s?(?:-d)?\.\w+$/i
  ],
  ["test", /[a-z](?:Tests?|Spec)\.\w+$|\.Tests?\//],
  ["docs", /\.(?:mdx?|markdown|rst|adoc|tex)$|\/(?:readme|licen[cs]e|contributing|authors)[^/.]*$|\/docs?\/.*\.txt$/i],
  ["example", /^\/(?:docs?|website)\/|\/(?:examples?|samples?|demos?|playground|bench(?:es|marks?)?)\//i],
  ["config", /\.(?:json[5cl]?|ya?ml|toml|ini|cfg|conf|xml|txt|properties|log)$|\/\.?[^/.]+$/i]
]

export const kindOf = (name: string): Kind => {
  const path = `/${name}`
  return PATHS.find(([, pattern]) => pattern.test(path))?.[0] ?? "source"
}

/** The words by which a question asks about a kind. */
const ASKED: Record<Kind, RegExp | undefined> = {
  worktree: /\bwork-?trees?\b/i,
  lock: /\block ?files?\b|\b(?:locked|pinned|resolved|installed) versions?\b/i,
  translation: /\btranslat|\blocali[sz]|\blocales?\b|\b(?:i18n|l10n)\b/i,
  generated: /\bgenerated (?:code|files?|client|types)\b|\bminified\b|\bcodegen\b|\bsvg\b/i,
  fixture: /\bfixtures?\b|\bsnapshots?\b|\btest ?data\b|\bgolden\b|\bcsv\b/i,
  vendored: /\bvendor|\bthird.party\b|\bdeps\b|\bnode_modules\b/i,
  changelog: /\bchange ?(?:log|set)|\brelease notes?\b|\b(?:which|what) (?:version|release)\b/i,
  test: /\b(?:tests?|tested|testing|specs?|flaky|coverage)\b|\btest_|[a-z_](?:test|spec)\.\w/i,
  example: /\b(?:examples?|samples?|demos?|playground|benchmarks?)\b/i,
  docs: /\b(?:docs?|document(?:s|ed|ation|ing)?|readme|guides?|manual|tutorial|faq)\b|\.(?:mdx?|rst|adoc)\b/i,
  config: /\b(?:config\w*|settings?|workflows?|ci|build|dependenc\w+|logs?)\b/i,
  source: undefined
}

/** `title` when the first line asks about the kind, and `body` when only the rest does. */
export type Asked = ReadonlyMap<Kind, "title" | "body">

export const askedAbout = ({ text, title }: Question): Asked => {
  const asked = new Map<Kind, "title" | "body">()
  for (const [kind, words] of Object.entries(ASKED) as Array<[Kind, RegExp | undefined]>) {
    if (words?.test(text)) asked.set(kind, words.test(title) ? "title" : "body")
  }
  return asked
}

/** These go after all others, unless the question asks about their kind or names them. */
export const LAST: ReadonlySet<Kind> = new Set(["worktree", "lock", "translation", "generated", "fixture"])
