/** Recognises files that hold credentials, by name and by content. */

const SECRET_PATH = new RegExp(
  `(?:^|/)(?:${[
    String.raw`\.env(?:rc|[._\-~][^/]*)?|[^/]+\.env|\.flaskenv|\.dev\.vars(?:\.[^/]+)?`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)[^/]*`,
    String.raw`[^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|tfvars|tfstate|tfstate\.backup)`,
    String.raw`[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|my\.cnf|s3cfg|vault-token)`,
    String.raw`\.?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|properties|txt))?|client_secret[^/]*\.json`,
    String.raw`application_default_credentials\.json|kubeconfig|\.(?:kube|docker)/config(?:\.json)?|\.[a-z]+_history`,
    String.raw`\.?secrets/[^/.]+(?:\.txt)?`,
    String.raw`\.(?:git|ssh|aws|gnupg|azure)/[\s\S]*`
  ].join("|")})$`,
  "i"
)

const TEMPLATE = /(?:^|\/)\.env[^/]*[._-](?:example|sample|template|dist)$/i

/** `path` has forward slashes. A template such as `.env.example` passes here, and is still checked for content. */
export const hasSecretName = (path: string): boolean => SECRET_PATH.test(path) && !TEMPLATE.test(path)

/** The header followed by key material, on new lines or escaped in a string. Code that names the header passes. */
const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,200}?[A-Za-z0-9+/]{40}/

/** Only shapes that their issuers made recognisable, so that ordinary code is not withheld. */
const ACCESS_TOKEN =
  /\b(?:sk-(?:proj|svcacct|ant|or)-[\w-]{40}|sk-[A-Za-z0-9]{48}|xai-[A-Za-z0-9]{60}|AIza[\w-]{35}(?![\w+/-])|gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{60}|glpat-[\w-]{20}|sbx_[\w-]{43}|npm_[A-Za-z0-9]{36}|xox[bp]-\d{10}[\w-]{20}|sk_live_[A-Za-z0-9]{24}|AKIA[A-Z2-7]{16}\b)/g

const isPlaceholder = (token: string): boolean => /example|(.)\1{5}/i.test(token)

/** Like the history, a tape holds other conversations, whose answers may quote files that are barred from a provider. */
const TAPE = /^\s*\{\s*"signalbox":\s*"tape"/

/** Why the text is secret, without quoting it. */
export const findSecret = (text: string): string | undefined => {
  if (TAPE.test(text)) return "secret: a tape of recorded traffic"
  if (text.includes("PRIVATE KEY") && PRIVATE_KEY.test(text)) return "secret: holds a private key"
  for (const [token] of text.matchAll(ACCESS_TOKEN)) if (!isPlaceholder(token)) return "secret: holds an access token"
  return undefined
}
