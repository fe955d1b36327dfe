/**
 * An interceptor gets plain numbers unless it asks for exact ones, so that a test such as `typeof limit === "number"`
 * cannot be passed by with a long literal. What it hands back gets its digits again.
 */
import { ExactNumber } from "@signalbox/shared/ExactNumber"
import { isHolder, isNumber, isSameJson, mapItems, mapMembers, objectOrEmpty, rounded } from "@signalbox/shared/Json"
import * as Either from "effect/Either"
import type { Action, Context, Message } from "../../Interceptor.js"

type Numbers = Map<number, Array<number | ExactNumber>>

/** The distinct numbers in `value`, by their nearest double. Two are enough to show that a double is ambiguous. */
const numbersIn = (value: unknown, found: Numbers = new Map()): Numbers => {
  if (isHolder(value)) for (const child of Object.values(value)) numbersIn(child, found)
  if (!isNumber(value)) return found
  const alike = found.get(Number(value)) ?? []
  if (alike.length < 2 && !alike.some((other) => isSameJson(other, value))) found.set(Number(value), [...alike, value])
  return found
}

/** Each array and object of `plain`, with the one of `exact` that it stands for. */
const originalsOf = (plain: unknown, exact: unknown, found = new Map<unknown, unknown>()): Map<unknown, unknown> => {
  if (!isHolder(plain) || !isHolder(exact)) return found
  for (const key of Object.keys(plain)) originalsOf(plain[key], exact[key], found)
  return found.set(plain, exact)
}

export class PlainView {
  readonly context: Context
  private readonly exact: Message

  constructor(context: Context) {
    this.exact = context.message
    const message = rounded(this.exact)
    this.context = { ...context, message, args: objectOrEmpty(message.params.arguments) }
  }

  /** The action with the digits of each number that it took from the message, or why they cannot be told. */
  restore(action: Action | undefined): Either.Either<Action | undefined, string> {
    if (action?._tag !== "Modify" && action?._tag !== "Mock") return Either.right(action)
    const numbers = numbersIn(this.exact)
    const originals = originalsOf(this.context.message, this.exact)
    let isAmbiguous = false

    const restored = (value: unknown, inSamePlace: unknown): unknown => {
      if (typeof value === "number") {
        if (isNumber(inSamePlace) && Number(inSamePlace) === value)
          return inSamePlace instanceof ExactNumber ? inSamePlace : value
        const [first, second] = numbers.get(value) ?? []
        if (second !== undefined && Math.abs(value) > Number.MAX_SAFE_INTEGER) isAmbiguous = true
        return first instanceof ExactNumber && second === undefined ? first : value
      }
      if (!isHolder(value)) return value
      const original = originals.get(value) ?? inSamePlace
      // In a list of another length, an index no longer names the same item.
      const isAligned = isHolder(original) && (!Array.isArray(value) || original.length === value.length)
      const counterpart = (key: string | number) => (isAligned ? original[key] : undefined)
      return Array.isArray(value)
        ? mapItems(value, (item, index) => restored(item, counterpart(index)))
        : mapMembers(value, (key) => [key, restored(value[key], counterpart(key))])
    }

    const result = restored(action, this.exact) as Action
    return isAmbiguous
      ? Either.left(
          'it moved a number that a JavaScript number cannot tell from another in the message. Give it "exactNumbers: true".'
        )
      : Either.right(result)
  }
}
