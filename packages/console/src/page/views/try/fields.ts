/** A tool's JSON Schema as the fields of a form, and what was typed in them as arguments. */
import { type JsonObject, numberOf, objectOrEmpty, parseJson, printJson } from "@signalbox/shared/Json"
import { isNumber as isLiteral } from "lossless-json"

export interface Field {
  readonly name: string
  readonly description: string | undefined
  readonly required: boolean
  /** "lines" is a list of strings, one to a line. Whatever has no simpler form is written as "json". */
  readonly kind: "text" | "number" | "choice" | "lines" | "json"
  readonly type: string
  /** For a "choice", as JSON. */
  readonly choices: ReadonlyArray<string>
  readonly fallback: string | undefined
}

/** What is typed in each field. An empty one is left out of the arguments, unless it is required text. */
export type Typed = ReadonlyMap<string, string>

/** `string | null` is filled in as a string. */
const withoutNull = (schema: JsonObject): JsonObject => {
  const options = [schema.anyOf, schema.oneOf].find(Array.isArray)?.filter((each) => each?.type !== "null")
  const types = [schema.type].flat().filter((type) => type !== "null")
  return { ...schema, ...(types.length === 1 && { type: types[0] }), ...(options?.length === 1 && options[0]) }
}

const kindOf = ({ type, items }: JsonObject): Field["kind"] => {
  if (type === "string") return "text"
  if (type === "number" || type === "integer") return "number"
  return type === "array" && objectOrEmpty(items).type === "string" ? "lines" : "json"
}

const choicesOf = ({ enum: listed, type }: JsonObject): ReadonlyArray<unknown> => {
  if (Array.isArray(listed)) return listed
  return type === "boolean" ? [true, false] : []
}

export const fieldsOf = ({ properties, required }: JsonObject): ReadonlyArray<Field> =>
  Object.entries(objectOrEmpty(properties)).map(([name, given]) => {
    const schema = withoutNull(objectOrEmpty(given))
    const choices = choicesOf(schema)
    return {
      name,
      description: typeof schema.description === "string" ? schema.description : undefined,
      required: Array.isArray(required) && required.includes(name),
      kind: choices.length > 0 ? "choice" : kindOf(schema),
      type: typeof schema.type === "string" ? schema.type : "JSON",
      choices: choices.map((choice) => printJson(choice)),
      fallback: schema.default === undefined ? undefined : printJson(schema.default)
    }
  })

const read = ({ name, kind }: Field, text: string): unknown => {
  if (kind === "text") return text
  if (kind === "lines") return text.split("\n").filter((line) => line.trim() !== "")
  if (kind === "number" && isLiteral(text.trim())) return numberOf(text.trim())
  if (kind === "number" && Number.isFinite(Number(text))) return Number(text)
  try {
    if (kind !== "number") return parseJson(text)
  } catch {
    throw new Error(`${name} must be JSON, such as {"key": 1} or "text".`)
  }
  throw new Error(`${name} must be a number.`)
}

/** Throws an error that names the field which cannot be read. The server judges the rest. */
export const argumentsOf = (fields: ReadonlyArray<Field>, typed: Typed): JsonObject =>
  Object.fromEntries(
    fields.flatMap((field) => {
      const text = typed.get(field.name) ?? ""
      const isGiven = field.kind === "text" ? text !== "" || field.required : text.trim() !== ""
      return isGiven ? [[field.name, read(field, text)]] : []
    })
  )

const write = ({ kind }: Field, value: unknown): string => {
  if (kind === "text") return String(value)
  return kind === "lines" && Array.isArray(value) ? value.join("\n") : printJson(value)
}

/** Whether a field would show this value and give it back unchanged. */
const canHold = (field: Field, value: unknown): boolean => {
  if (field.kind === "text" && typeof value !== "string") return false
  if (field.kind === "choice") return field.choices.includes(printJson(value))
  if (field.kind === "lines" && [value].flat().some((line) => typeof line !== "string")) return false
  const text = write(field, value)
  try {
    // A browser turns a carriage return in a field into a line feed.
    return (
      !text.includes("\r") &&
      printJson(argumentsOf([field], new Map([[field.name, text]]))[field.name]) === printJson(value)
    )
  } catch {
    return false
  }
}

/** The reverse of `argumentsOf`. `rest` has the arguments that no field can hold. */
export const typedOf = (fields: ReadonlyArray<Field>, args: JsonObject): { typed: Typed; rest: JsonObject } => {
  const held = fields.filter((field) => Object.hasOwn(args, field.name) && canHold(field, args[field.name]))
  const typed = new Map(held.map((field) => [field.name, write(field, args[field.name])]))
  return { typed, rest: Object.fromEntries(Object.entries(args).filter(([name]) => !typed.has(name))) }
}
