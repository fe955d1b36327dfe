/** Tells a secret from what else stands after a secret's name: a reference, a type, an expression or a sentence. */
import { isCurrency, type Kind, looksRandom } from "./shapes.js"

const reference =
  /^(?:\$\{.*|\$\(.*|\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$\d|\{\{.*|\{\w*\}|#\{.*|%\w+%|%\(?\w{0,30}\)?[sqv]|<[\w ./-]*>|\[redacted\].*|[*•.…?\s]*)$/i
const version = /^(?:[~^]|[<>=]=? ?)\d+\.[\d.x*]+|^\d+\.\d+\.\d+(?:-[\w.]+)?$|^(?:workspace|npm|catalog):/
const path = /^(?:~|\.{1,2}|\/[a-z][\w.-]*)\/[\w./-]*$/

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "))

const keywords = words(
  "true false yes no on off null nil none undefined void never unknown any object string str bytes number int integer " +
    "bool boolean text varchar required optional await new this self async function lambda not typeof yield inherit " +
    "value write read enabled disabled"
)

/** Whether a value that stands for itself, as one in quotes does, is a secret. */
export const isSecretLiteral = (kind: Kind, value: string): boolean => {
  const start = value.slice(0, 200)
  if (reference.test(start) || version.test(start)) return false
  if (path.test(start) && !looksRandom(start)) return false
  if (kind === "parameter") return start.length >= 16 && isMixed(start)
  if (kind === "key") return looksRandom(start) && /^[\w+/=%.-]+$/.test(start)
  return kind !== "token" || !isCurrency(start)
}

/** Letters alone, or a small number: as likely a name or a count as a secret. */
export const isPlain = (value: string): boolean =>
  value.length < 60 && /^(?:[\p{L}_$ -]+|\d{1,4})[.:]?$/u.test(value) && !looksRandom(value)

/** One word of some length with both letters and digits, unlike `sha256` or `base64`. */
export const isMixed = (value: string): boolean =>
  /^(?=.*\d)(?=.*\p{L})\S{7,}$/u.test(value.slice(0, 200)) && !/^[a-z]+-?(?:8|16|32|64|128|256|384|512)$/i.test(value)

/** A message or a label, such as "Enter your password". */
export const isProse = (value: string): boolean => {
  const start = value.slice(0, 200)
  return (
    /^\p{L}[\p{L}'’,-]* /u.test(start) &&
    /^\p{Lu}\p{Ll}* \p{Ll}|[.:?]$|\b(?:password|token|secret|key|the|is|of|to|be)\b/u.test(start)
  )
}

const member = /^[!&*@(]*[A-Za-z_$][A-Za-z_$]*\d{0,2}(?:(?:\??\.|::|->)[A-Za-z_$][\w$]{0,30})+[!?]?$/
const call = /^[!&*@(]*(?:[A-Za-z_$][A-Za-z_$.:?>-]*\d{0,3}[\w.]{0,30})?!?[([<{](?:$|[\w"'`$.&*()\]{[/ -])/
/** A format string, a comment, a regular expression, a negation, a grammar's repetition, or minified code. */
const expression = /^(?:r?f|fr)["']|^(?:\/[*^(]|qr\/|\\&|![A-Za-z_$]+$|\d?\*[<a-z])|\|\||===|^[\w$]{1,2}[,}].*[.:]/
const type =
  /^(?:[A-Z][a-z\d]+)*(?:Str|String|Bytes|Buffer|Key|Token|Type|Schema|Field|Config|Options|Credentials?|Redacted)$/

/** Whether a value without quotes is part of a program. */
export const isCode = (value: string): boolean => {
  const start = value.slice(0, 200)
  if (keywords.has(start.toLowerCase()) || !/[\p{L}\d]/u.test(start)) return true
  if (start.length < 3 || expression.test(start)) return true
  if (looksRandom(start)) return false
  if (member.test(start) || type.test(start)) return true
  return call.test(start) && /^[^\d]*(?:\d{0,3}[._]|\d{0,3}[([<{])|^[([{]/.test(start)
}

/** Whether it could be a variable's name, as after `secret = ` in a program. */
export const isVariable = (value: string, name: string): boolean =>
  name.toLowerCase().endsWith(value.toLowerCase()) ||
  /^[!&*@_$]*(?:[a-z]+(?:[A-Z][a-z]+|[A-Z]{2,4}$)+|[A-Za-z]*(?:_[A-Za-z]+)+)$/.test(value.slice(0, 60))
