/** Finds values that another member of their object names or marks, as in `{ name: "DB_PASSWORD", value: "…" }`. */
import { closingQuote } from "./literals.js"
import { kindOf, matchesOf } from "./shapes.js"
import type { Span } from "./spans.js"
import { isSecretLiteral } from "./values.js"

type Members = Readonly<Record<string, unknown>>

const valueKeys = ["value", "Value", "ParameterValue"]
/** The private parts of a JSON Web Key. */
const webKeyParts = ["d", "p", "q", "dp", "dq", "qi", "k"]

/** As AWS's parameter store, Terraform's outputs and a browser's cookies are marked. */
const isMarked = (holder: Members): boolean =>
  holder.Type === "SecureString" || holder.sensitive === true || "httpOnly" in holder

/** The name that a member goes by: its key, unless another member says what it holds. */
export const labelOf = (holder: Members, key: string): string => {
  if (holder.kind === "Secret" && (key === "data" || key === "stringData")) return "secret"
  if (holder.kty !== undefined && webKeyParts.includes(key)) return "secret"
  // What a browser's tool is to type, and where.
  if (key === "text" && typeof holder.element === "string" && /password/i.test(holder.element)) return "password"
  if (!valueKeys.includes(key)) return key
  if (isMarked(holder)) return "secret"
  const label = holder.name ?? holder.Name ?? holder.key ?? holder.Key ?? holder.ParameterKey
  return typeof label === "string" ? label : key
}

const anyValue = new RegExp(`"(${valueKeys.join("|")})": ?"`, "g")
const anyWebKeyPart = new RegExp(String.raw`("(?:${webKeyParts.join("|")})": ?")[\w-]{20,9999}(?=")`, "g")
const member = /"(\w{1,20})": ?(?:"([^"\n]*)"|(true)|false)/g

/** How far from a value its siblings are looked for. */
const reach = 400

const siblingsOf = (text: string, start: number, end: number): Members => {
  const before = text.slice(Math.max(0, start - reach), start)
  const own = before.slice(Math.max(before.lastIndexOf("{"), before.lastIndexOf("}")) + 1)
  const [after] = text.slice(end, end + reach).split(/[{}]/, 1)
  const members = matchesOf(member, `${own}\n${after}`)
  return Object.fromEntries(members.map(([, key, string, yes]) => [key, string ?? yes !== undefined]))
}

const findValues = (text: string): ReadonlyArray<Span> => {
  let read = 0
  return matchesOf(anyValue, text).flatMap(({ 0: opening, 1: key = "", index }) => {
    if (index < read) return []
    const start = index + opening.length
    const end = closingQuote(text, start - 1)
    read = end
    const kind = kindOf(labelOf(siblingsOf(text, index, end + 1), key))
    const isSecret = kind !== undefined && kind !== "parameter" && isSecretLiteral(kind, text.slice(start, end))
    return isSecret ? { start, end, isClosed: text[end] === '"' } : []
  })
}

const findWebKeyParts = (text: string): ReadonlyArray<Span> =>
  matchesOf(anyWebKeyPart, text).map(({ 0: all, 1: opening = "", index }) => ({
    start: index + opening.length,
    end: index + all.length
  }))

/** The same in JSON that stands in a text, also when its lines are numbered. */
export const findBySiblings = (text: string): ReadonlyArray<Span> => [
  ...findValues(text),
  ...(text.includes('"kty"') ? findWebKeyParts(text) : [])
]
