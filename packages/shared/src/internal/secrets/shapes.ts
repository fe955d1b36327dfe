/**
 * What secrets and their names look like. Tapes, the file guard, upstreams' logs and `init` all go by this one table.
 * Counted repetitions have an upper bound, because V8 keeps a stack entry for each and would throw on a long text.
 */
import type { Span } from "./spans.js"

interface Token {
  readonly prefix: string
  /** What follows the prefix in anything that may be such a token, or a part of one. */
  readonly loose: string
  /** The issuer's exact form, for a token that is reason enough to withhold a whole file. */
  readonly exact?: string
}

const run = (least: number): string => String.raw`[\w-]{${least},9999}`
const word = (least: number): string => String.raw`\w{${least},9999}`

const tokens: ReadonlyArray<Token> = [
  // OpenAI, Anthropic, OpenRouter, xAI, Groq, Hugging Face, Replicate, Perplexity
  { prefix: "sk-", loose: run(20), exact: String.raw`(?:proj|svcacct|admin|ant|or)-[\w-]{40}|[A-Za-z0-9]{48}` },
  { prefix: "xai-", loose: run(20), exact: "[A-Za-z0-9]{60}" },
  { prefix: "gsk_", loose: word(20), exact: "[A-Za-z0-9]{52}" },
  { prefix: "hf_", loose: word(20), exact: "[A-Za-z]{34}\\b" },
  { prefix: "r8_", loose: word(30) },
  { prefix: "pplx-", loose: run(30), exact: "[A-Za-z0-9]{48}" },
  // Google, AWS, DigitalOcean, Vault, Databricks, Supabase, Tailscale, age
  { prefix: "AIza", loose: run(30), exact: String.raw`[\w-]{35}(?![\w+/-])` },
  { prefix: "GOCSPX-", loose: run(20), exact: String.raw`[\w-]{28}` },
  { prefix: String.raw`ya29\.`, loose: String.raw`[\w.-]{20,9999}` },
  { prefix: "AKIA", loose: String.raw`[A-Z0-9]{16}\b`, exact: String.raw`[A-Z2-7]{16}\b` },
  { prefix: "ASIA", loose: String.raw`[A-Z0-9]{16}\b` },
  { prefix: "do[opr]_v1_", loose: word(20), exact: "[a-f0-9]{64}" },
  { prefix: String.raw`hv[sb]\.`, loose: run(24), exact: String.raw`[\w-]{90}` },
  { prefix: "dapi", loose: "[a-f0-9]{32}" },
  { prefix: "sb(?:p|_secret)_", loose: run(20) },
  { prefix: "tskey-", loose: run(20) },
  { prefix: "AGE-SECRET-KEY-1", loose: word(20), exact: "[A-Z0-9]{58}" },
  // GitHub, GitLab, npm, PyPI, Docker, Atlassian, Linear, Notion, Figma, Sentry, Grafana
  { prefix: "gh[pousr]_", loose: word(20), exact: "[A-Za-z0-9]{36}" },
  { prefix: "github_pat_", loose: word(20), exact: String.raw`\w{60}` },
  { prefix: "gl(?:pat|rt|dt|ptt)-", loose: run(20), exact: String.raw`[\w-]{20}` },
  { prefix: "npm_", loose: word(20), exact: "[A-Za-z0-9]{36}" },
  { prefix: "pypi-", loose: run(20), exact: String.raw`AgEIcHlwaS5vcmc[\w-]{50}` },
  { prefix: "dckr_pat_", loose: run(20), exact: String.raw`[\w-]{27}` },
  { prefix: "ATATT3", loose: String.raw`[\w=-]{30,9999}` },
  { prefix: "(?:lin_api|ntn|glsa)_", loose: word(30) },
  { prefix: "figd_", loose: run(30) },
  { prefix: "sntry[su]_", loose: String.raw`[\w+/=]{30,9999}` },
  // Slack, Stripe, Shopify, SendGrid
  { prefix: "xox[abeprs]-", loose: run(20), exact: String.raw`\d{10}[\w-]{20}` },
  { prefix: "xapp-", loose: run(20) },
  { prefix: "[sr]k_live_", loose: word(20), exact: "[A-Za-z0-9]{24}" },
  { prefix: "(?:[sr]k_test|whsec)_", loose: word(20) },
  { prefix: "shp(?:at|ss|ca|pa)_", loose: word(20), exact: "[a-f0-9]{32}" },
  { prefix: String.raw`SG\.`, loose: String.raw`[\w-]{16,32}\.${run(20)}`, exact: String.raw`[\w-]{22}\.[\w-]{43}` },
  // Signalbox's own, a JWT, and the start of a private key's PEM in base64
  { prefix: "sbx_", loose: run(40), exact: String.raw`[\w-]{43}` },
  { prefix: "eyJ", loose: String.raw`(?<![\w-]{2}eyJ)${run(8)}\.${run(8)}\.[\w-]{0,9999}` },
  {
    prefix: "LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJVkFU|FQyBQUklWQVRF|PUEVOU1NIIFBS)",
    loose: "[A-Za-z0-9+/=]{20,20000}"
  },
  // A private key without its markers, by how it begins: Ed25519 and X25519, P-256, RSA, and OpenSSH's format
  ...[
    "MC4CAQAwBQYDK2V[uw]BCIEI",
    "MIGHAgEAMBMGByqGSM49",
    "MHcCAQEEI",
    "MII[A-Za-z0-9+/]{3}IBA(?:DANBgkqhkiG9w0BAQEFAASC|AKC)",
    "b3BlbnNzaC1rZXktdjE"
  ].map((prefix) => ({ prefix, loose: "[A-Za-z0-9+/=]{20,20000}" }))
]

/** A token starts a word, or follows an escape or a colour. Looking back after the prefix keeps the search quick. */
const startingWord = (prefix: string): string =>
  String.raw`${prefix}(?<=(?:^|[^A-Za-z0-9]|\\[nrt]|(?:%|\\u00)[\dA-Fa-f]{2}|\[[\d;]{0,20}[mK])${prefix})`

const anyToken = new RegExp(tokens.map(({ prefix, loose }) => startingWord(prefix) + loose).join("|"), "g")

const anyExactToken = new RegExp(
  tokens.flatMap(({ prefix, exact }) => (exact === undefined ? [] : `${startingWord(prefix)}(?:${exact})`)).join("|"),
  "g"
)

/** Such as `sk-fading-circle-spinner` or `npm_package_config_port2`. */
const isWords = (text: string): boolean =>
  text.length < 100 && /^[a-z]+(?:[-_]+(?:[a-z]{1,15}\d?|\d{1,4})){2,}$/.test(text)

const isExample = (token: string): boolean => /example|(.)\1{5}/i.test(token)

/** Only the exact forms count, so that ordinary code and examples pass. */
export const holdsExactToken = (text: string): boolean => (text.match(anyExactToken) ?? []).some((t) => !isExample(t))

const quoted = String.raw`[^'\n]{1,200}(?=')`
const argument = String.raw`[^\s"'\\$<{\x1b-][^\s"'\\\x1b]{0,200}`

/** Each is what announces a secret, which stays, and then the secret. */
const announced: ReadonlyArray<readonly [before: string, secret: string]> = [
  ["(?:[Bb]earer|BEARER) ", String.raw`(?=[\w.~+/-]{0,200}[\d=]|[\w.~+/-]{24})[\w.~+/|:-]{12,9999}={0,2}`],
  ["Basic ", String.raw`(?=[A-Za-z+/]{0,200}[\d=]|[A-Za-z+/]{24})[A-Za-z\d+/]{12,9999}={0,2}`],
  [String.raw`://[^\s/:"(?[]{0,200}:`, String.raw`(?!\$\{|\{|<|%s@|\d{1,5}[?#,])[^\s/"]{1,200}(?=@)`],
  [":", String.raw`[^\s@:]{1,100}(?=@(?:tcp|unix)\()`],
  ["https?://", String.raw`(?=[a-z]{0,200}\d)[A-Za-z\d]{32,200}(?=@)`],
  [String.raw`hooks\.slack\.com/(?:services|workflows)/\w{1,20}/\w{1,20}/`, String.raw`[\w/]{16,200}`],
  [String.raw`discord(?:app)?\.com/api/webhooks/\d{1,30}/`, run(16)],
  [String.raw`api\.telegram\.org/bot\d{1,20}:`, run(16)],
  [String.raw`curl (?:[^\n]{0,200}? )?(?:-u ?|--user[ =])["']?[^\s:"']{1,100}:`, argument],
  [String.raw`(?:mysql|mysqldump|mariadb) (?:[^\n|;&]{0,200}? )?-p["']?`, argument],
  [String.raw`(?:sshpass|docker login(?: [^\n|;&]{0,200}?)?) -p ?["']?`, argument],
  [String.raw`redis-cli (?:[^\n|;&]{0,200}? )?-a ["']?`, argument],
  // A line of .pgpass, and of curl's cookie jar
  [String.raw`:5432:[\w*-]{1,63}:[\w*-]{1,63}:`, argument],
  [String.raw`\t(?:TRUE|FALSE)\t\d{1,12}\t[\w.-]{1,200}\t`, argument],
  // A page's snapshot, and the code that filled it in, as Playwright prints them
  [
    String.raw`textbox "[^"\n]{0,60}[Pp]assword[^"\n]{0,60}"(?: \[[\w=]{1,20}\]){0,4}: `,
    String.raw`[^\r\n\x1b]{1,200}`
  ],
  [String.raw`[Pp]assword[^\n()]{0,60}\)\.(?:fill|pressSequentially)\('`, quoted],
  [String.raw`machine \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password `, argument],
  ["(?:PASSWORD|IDENTIFIED BY|' identified by|(?:with|encrypted|login) password) '", quoted],
  [String.raw`Private-Lines: \d{1,3}\r?\n`, String.raw`[^:]{20,9999}?(?=\r?\n[^\n]{0,20}Private-MAC|$)`]
]

const anyAnnounced = new RegExp(announced.map(([before, secret]) => `(${before})${secret}`).join("|"), "g")

/** Unlike `matchAll`, it does not copy the expression, which costs more than searching a short text. */
export const matchesOf = (expression: RegExp, text: string): Array<RegExpExecArray> => {
  const found: Array<RegExpExecArray> = []
  expression.lastIndex = 0
  for (let match = expression.exec(text); match !== null; match = expression.exec(text)) found.push(match)
  return found
}

const spanOf = (match: RegExpExecArray, kept = 0): Span => ({
  start: match.index + kept,
  end: match.index + match[0].length
})

/** Tokens of well-known shapes, and secrets that the words before them announce. */
export const findShapes = (text: string): ReadonlyArray<Span> => [
  ...matchesOf(anyToken, text).flatMap((match) => (isWords(match[0]) ? [] : spanOf(match))),
  ...matchesOf(anyAnnounced, text).map((match) => spanOf(match, match.slice(1).join("").length))
]

/** A long run of letters and digits that no person made up, going by how often it changes between their kinds. */
export const looksRandom = (value: string): boolean =>
  (value.slice(0, 1000).match(/[A-Za-z\d]{16,}/g) ?? []).some(
    (part) => (part.match(/\d+|[A-Z]?[a-z]+|[A-Z]+/g) ?? []).length >= Math.max(6, Math.min(part.length / 4, 10))
  )

/**
 * What a name says of its value.
 * - `password`: a secret, whatever it looks like.
 * - `token`: a secret, unless it is a currency's symbol or address.
 * - `vague`: a secret in data, but in code and prose mostly a setting or a count, as in `credentials: "include"`.
 * - `key`: a secret only if it looks random.
 * - `parameter`: a secret only in a URL. Elsewhere, a random `key` or `signature` is an id.
 */
export type Kind = "password" | "token" | "vague" | "key" | "parameter"

/** Every name that has a kind holds one of these. */
export const stems = "pass|pw|psk|secret|token|key|auth|cookie|cred|jwt|sig|sess|_pat|bearer|phrase|mnemonic"

const keyKinds =
  "api|access|private|priv|secret|signing|encryption|master|client|licen[cs]e|account|subscription|auth|app|application|admin|service_?role|shared|hmac|ssh|tls"
const tokenKinds =
  "github|gh|gitlab|slack|npm|vault|oauth|access|api|auth|refresh|bearer|session|id|csrf|xsrf|bot|private|security|personal|secret|jwt"

/** They are tried in order, on the name's words joined by `_`. */
const names: ReadonlyArray<readonly [RegExp, Kind | undefined]> = [
  [/(?:page|next|continuation|pagination|progress|sync|cursor|cancel|cancellation)_?token$/, undefined],
  [/(?:^|_)(?:max|min|num|eos|bos|pad|unk|sep|cls|mask|per)_token$/, undefined],
  [/(?:pass_?(?:word|wd|phrase|code)|secret|(?:seed|recovery)_phrase)s?$|^pwd$|(?:^|_)psk$/, "password"],
  [new RegExp(`(?:${keyKinds})_?keys?$|(?:^|_)(?:${tokenKinds})_?tokens?$`), "password"],
  [/(?:^|_)(?:db|pg|user|admin|root|smtp|mail|mysql|redis|ftp|ssh|require|store|key)_?(?:pass|pwd?)$/, "password"],
  [/token$/, "token"],
  [
    /(?:authorization|cookie|credential)s?$|^(?:(?:x|basic|proxy|http)_)?auth$|^(?:pass|bearer|mnemonic)$|(?:^|_)(?:pwd?|creds|jwt)$/,
    "vague"
  ],
  [/(?:^|_)(?:public|pub|idempotency|cache|object|file|partition|sort|primary|row|routing|host|site)_key$/, undefined],
  [/_(?:key|pat)$/, "key"],
  [/^key$|(?:^|_)(?:sig|signature)$|sess(?:ion)?_?id$/, "parameter"]
]

/** Endings that say which one it is, or in what form, as in `DB_PASSWORD_PROD` and `client-key-data`. */
const qualifiers =
  /(?:_(?:\d+|v|prod|production|dev|staging|test|live|old|new|confirm|confirmation|value|string|binary|pem|(?<=(?:key|secret)_)data|base|b|hash|plain|raw|header)){1,4}$/

const kindOfNew = (name: string): Kind | undefined => {
  if (name === "PWD" || name === "OLDPWD") return undefined
  const words = name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []
  const joined = words.join("_").toLowerCase().replace(qualifiers, "")
  const kind = names.find(([pattern]) => pattern.test(joined))?.[1]
  const isVariable = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(name)
  if (isVariable && (kind === "token" || /_(?:pass|pwd?)$/.test(joined))) return "password"
  return kind
}

const anyStem = new RegExp(stems, "i")

export const kindOf = (name: string): Kind | undefined => {
  const ending = name.slice(-60)
  return anyStem.test(ending) ? kindOfNew(ending) : undefined
}

/** For a setting that a person gave a program, where any doubt counts: one such word anywhere in the name is enough. */
export const soundsSecret = (name: string): boolean =>
  name
    .split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/)
    .some(
      (part) =>
        kindOf(part.toLowerCase()) !== undefined || /(?:key|(?<!ask|by)pass|pwd)$|^(?:pat|dsn|salt)$/i.test(part)
    )

/** What `token` means in finance: a symbol such as `WETH` or `stETH`, or a contract's public address. */
export const isCurrency = (value: string): boolean => /^(?:[a-z]{0,3}[A-Z]{2,5}|0x[\dA-Fa-f]{40})$/.test(value)

/** Headers that carry a secret. Their names mean nothing else, so they also count as items of a list. */
export const isSecretHeader = (name: string): boolean =>
  /^(?:(?:proxy-)?authorization|(?:set-)?cookie)$/i.test(name) ||
  (/^x-[\w-]{3,60}$/i.test(name) && kindOf(name) === "password")
