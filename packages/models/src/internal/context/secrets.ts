/** Recognises files that hold credentials, by name and by content. */
import { holdsExactToken, holdsPrivateKey } from "@signalbox/shared/Secrets"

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

/** Like the history, a tape holds other conversations, whose answers may quote files that are barred from a provider. */
const TAPE = /^\s*\{\s*"signalbox":\s*"tape"/

/** Why the text is secret, without quoting it. */
export const findSecret = (text: string): string | undefined => {
  if (TAPE.test(text)) return "secret: a tape of recorded traffic"
  if (holdsPrivateKey(text)) return "secret: holds a private key"
  return holdsExactToken(text) ? "secret: holds an access token" : undefined
}
