/** Compares two JSON Schemas: an input must take all that it took, and a result must hold nothing that it could not. */
import { isDeepStrictEqual } from "node:util"
import { Validator } from "@cfworker/json-schema"
import * as FastCheck from "effect/FastCheck"

/** Without references or descriptions: see `plain`. */
export interface Schema {
  readonly [keyword: string]: unknown
  readonly type?: string
  readonly enum?: ReadonlyArray<unknown>
  readonly anyOf?: ReadonlyArray<Schema>
  readonly pattern?: string
  readonly items?: Schema
  readonly properties?: Readonly<Record<string, Schema>>
  readonly required?: ReadonlyArray<string>
  readonly additionalProperties?: Schema | boolean
}

export type Side = "input" | "result"

const remarks = ["$schema", "$id", "$defs", "title", "description", "default", "examples"]

/** Follows references, and drops what does not decide whether a value is valid. */
export const plain = (schema: object, definitions: object = (schema as Schema).$defs ?? {}): Schema => {
  const { $ref, allOf, ...own } = schema as Schema & { readonly $ref?: string; readonly allOf?: ReadonlyArray<Schema> }
  const inner = (one: unknown) => (typeof one === "object" && one !== null ? plain(one, definitions) : one)
  const referred = $ref === undefined ? [] : [(definitions as Schema)[$ref.replace(/.*\//, "")]]
  const keywords = Object.entries(own)
    .filter(([keyword]) => !remarks.includes(keyword))
    .map(([keyword, value]) => {
      if (keyword === "anyOf") return [keyword, own.anyOf?.map(inner)]
      if (keyword === "items" || keyword === "additionalProperties") return [keyword, inner(value)]
      if (keyword === "const") return ["enum", [value]]
      if (keyword !== "properties") return [keyword, value]
      return [keyword, Object.fromEntries(Object.entries(value as object).map(([name, one]) => [name, inner(one)]))]
    })
  return Object.assign({}, ...[...referred, ...(allOf ?? [])].map(inner), Object.fromEntries(keywords))
}

const branches = (schema: Schema): ReadonlyArray<Schema> => {
  const { anyOf, ...own } = schema
  return anyOf?.flatMap((one) => branches({ ...own, ...one })) ?? [own]
}

const lowerBounds = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"]
const upperBounds = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"]
const structure = ["items", "properties", "required", "additionalProperties"]

/** Whether every value of `given` passes one keyword of `taken`. A keyword that is not known here must not change. */
const passes = (given: Schema, keyword: string, value: unknown): boolean => {
  if (isDeepStrictEqual(given[keyword], value)) return true
  const bound = Number(given[keyword] ?? given[keyword.replace(/^m(?=\w+mum$)/, "exclusiveM")])
  if (lowerBounds.includes(keyword)) return bound >= Number(value)
  if (upperBounds.includes(keyword)) return bound <= Number(value)
  if (keyword === "type") return given.type === "integer" && value === "number"
  if (keyword !== "pattern" || given.pattern === undefined) return false
  // Whether one pattern includes another is judged by samples.
  const samples = FastCheck.sample(FastCheck.stringMatching(new RegExp(given.pattern)), { numRuns: 500, seed: 1 })
  return samples.every((sample) => new RegExp(String(value), "u").test(sample))
}

const within = (path: string, name: string): string => (path === "" ? name : `${path}.${name}`)

const valuesOf = ({ additionalProperties: values = true }: Schema): Schema | undefined => {
  if (values === false) return undefined
  return values === true ? {} : values
}

const keyChanges = (old: Schema, now: Schema, side: Side, path: string): ReadonlyArray<string> => {
  const kept = Object.entries(old.properties ?? {}).flatMap(([name, before]) => {
    const after = now.properties?.[name]
    return after === undefined ? [`${within(path, name)} is gone`] : changes(before, after, side, within(path, name))
  })
  const [given, taken] = side === "input" ? [old, now] : [now, old]
  const required = (taken.required ?? [])
    .filter((name) => !given.required?.includes(name) && now.properties?.[name] !== undefined)
    .map((name) => `${within(path, name)} is now ${side === "input" ? "required" : "optional"}`)
  return [...kept, ...required]
}

/** A result may gain keys, and an input may start to take them. */
const otherKeyChanges = (old: Schema, now: Schema, side: Side, path: string): ReadonlyArray<string> => {
  const [before, after] = [valuesOf(old), valuesOf(now)]
  if (old.type !== "object" || before === undefined) return []
  if (after !== undefined) return changes(before, after, side, within(path, "*"))
  return side === "input" ? [`${within(path, "*")} is gone`] : []
}

const branchChanges = (old: Schema, now: Schema, side: Side, path: string): ReadonlyArray<string> => {
  const [given, taken] = side === "input" ? [old, now] : [now, old]
  const failed = Object.entries(taken).filter(([key, value]) => !structure.includes(key) && !passes(given, key, value))
  const verb = side === "input" ? "now has" : "no longer has"
  return [
    ...failed.map(([keyword, value]) => `${path} ${verb} ${keyword} ${JSON.stringify(value)}`),
    ...(old.type === "array" ? changes(old.items ?? {}, now.items ?? {}, side, `${path}[]`) : []),
    ...(old.type === now.type ? [...keyChanges(old, now, side, path), ...otherKeyChanges(old, now, side, path)] : [])
  ]
}

/** What breaks for those who send `old`, or who read it. */
export const changes = (old: Schema, now: Schema, side: Side, path = ""): ReadonlyArray<string> => {
  if (isDeepStrictEqual(old, now)) return []
  const [given, taken] = side === "input" ? [old, now] : [now, old]
  const verb = side === "input" ? "no longer takes" : "may now be"
  return branches(given).flatMap((one) => {
    if (one.enum !== undefined) {
      const validator = new Validator(structuredClone(taken) as object)
      const refused = one.enum.filter((value) => !validator.validate(value).valid)
      return refused.map((value) => `${path} ${verb} ${JSON.stringify(value)}`)
    }
    // Of several alternatives, the nearest of the same type is the one that was meant.
    const alike = branches(taken).filter(({ type }) => type === undefined || passes(one, "type", type))
    if (alike.length === 0) return [`${path} ${verb} ${one.type ?? "any"}`]
    const each = alike.map((other) =>
      side === "input" ? branchChanges(one, other, side, path) : branchChanges(other, one, side, path)
    )
    return each.toSorted((a, b) => a.length - b.length)[0] ?? []
  })
}
