/**
 * What secrets look like, where nobody has said which they are. Counted repetitions have an upper bound, because
 * V8 keeps a stack entry for each and would throw on a long text.
 */

const secretWord = "(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|private|secret|signing)[_-]?key)"

const secretKey = new RegExp(`(?:${secretWord}|authorization|cookie|credential|^auth|^pass|^pwd)s?$`, "i")

/** Cursors and counts, which only sound like secrets. */
const harmlessKey = /(?:(?:page|next|continuation|pagination|progress|sync|cursor)[_-]?token|tokens)$/i

export const isSecretKey = (key: string): boolean => secretKey.test(key) && !harmlessKey.test(key)

/** Tokens that their issuers made recognisable. */
const issued: ReadonlyArray<readonly [prefix: string, rest: string]> = [
  ["(?:sk|xai|glpat|xox[abeprs]|xapp|pypi)-", String.raw`[\w-]{20,9999}`],
  ["(?:gh[pousr]|github_pat|npm|hf|gsk|whsec|[sr]k_(?:live|test))_", String.raw`(?=[a-z_]{0,60}[A-Z\d])\w{20,9999}`],
  ["sbx_", String.raw`[\w-]{40,9999}`],
  ["AIza", String.raw`[\w-]{30,9999}`],
  [String.raw`ya29\.`, String.raw`[\w.-]{20,9999}`],
  ["A[KS]IA", String.raw`[A-Z0-9]{16}\b`],
  ["eyJ", String.raw`[\w-]{8,9999}\.[\w-]{8,9999}\.[\w-]*`]
]

/** A token starts a word, or follows an escaped line end. Looking back after the prefix keeps the search quick. */
const token = ([prefix, rest]: (typeof issued)[number]): string =>
  String.raw`${prefix}(?<=(?:^|[^\w-]|\\[nrt])${prefix})${rest}`

/** Each is what announces a secret, which stays, and then the secret. */
const announced: ReadonlyArray<readonly [before: string, secret: string]> = [
  [String.raw`\b(?:[Bb]earer|Basic) `, String.raw`(?=[\w.~+/-]{0,200}[\d=]|[\w.~+/-]{24})[\w.~+/-]{12,9999}=*`],
  [String.raw`://[^\s/:@"]{0,200}:`, String.raw`[^\s/@"]{1,200}(?=@)`],
  ["[?&](?:(?:access|refresh|id|auth)_token|token|api_?[kK]ey|client_secret|password|sig)=", String.raw`[^\s&"'\\]+`],
  [`(?:PASSWORD|SECRET|TOKEN|(?:API|ACCESS|PRIVATE|SECRET)_KEY)=["']?`, String.raw`[^\s"'\\$]{4,9999}`]
]

const privateKey = String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w\s+/=:,\\]|-(?!--)){0,20000}(?:-----END [A-Z ]{0,40}-----)?`

/** Its one group that matches, if any does, is text to keep. */
export const shapes: string = [
  ...issued.map(token),
  privateKey,
  ...announced.map(([before, secret]) => `(${before})${secret}`)
].join("|")

/** A member of JSON that is itself inside a string: its opening, its key and its text. */
export const quotedMember: RegExp = /("([\w-]{3,60})"\s{0,8}:\s{0,8}")([^"\\]*(?:\\.[^"\\]*){0,1000})(?=")/g
