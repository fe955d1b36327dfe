/**
 * Lenient readers for what providers send. Providers add fields and stand-ins omit them, so each reader answers
 * for any value at all, and the objects themselves are kept whole for replay.
 */
import {
  isObject,
  type JsonObject as Json,
  listOrEmpty as list,
  objectOrEmpty as object,
  objectsIn as objects,
  tryParseJson as parse
} from "@signalbox/shared/Json"

export { isObject, type Json, list, object, objects, parse }

export const string = (value: unknown): string => (typeof value === "string" ? value : "")

export const strings = (value: unknown): Array<string> => list(value).filter((item) => typeof item === "string")

export const count = (value: unknown): number =>
  typeof value === "number" && Number.isFinite(value) && value > 0 ? Math.round(value) : 0

export const ofType = (items: unknown, type: string): Array<Json> => objects(items).filter((item) => item.type === type)
