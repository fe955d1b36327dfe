/** What `init --undo` would do to one file: restore its bytes or, if it was edited since, take back only our edits. */
import { isDeepStrictEqual } from "node:util"
import { isObject, type JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import * as ClientFile from "./ClientFile.js"
import { type Edit, type Path, valueAt } from "./edit/Syntax.js"
import { roleOf } from "./entries.js"
import type { FileError } from "./files.js"
import * as Journal from "./Journal.js"
import type { Plan } from "./plan.js"
import { unwrapProgram } from "./wrap.js"

/** `now` with each key that we changed put back, or `undefined` if somebody else has changed one of them too. */
const mergeBack = (original: JsonObject, written: JsonObject, now: JsonObject): JsonObject | undefined => {
  const ours = Object.keys({ ...original, ...written }).filter((key) => !isDeepStrictEqual(original[key], written[key]))
  if (ours.some((key) => !isDeepStrictEqual(now[key], written[key]))) return undefined
  return { ...Struct.omit(now, ...ours), ...Struct.pick(original, ...ours) }
}

const revertEdited = (original: unknown, written: unknown, now: JsonObject): JsonObject | undefined => {
  if (!isObject(original) || !isObject(written)) return undefined
  return mergeBack(original, written, now) ?? (roleOf(original) === undefined ? unwrapProgram(now) : undefined)
}

/** A setting that we added goes if it is unchanged. A list loses only the items that we added. */
const revertSetting = (path: Path, was: unknown, written: unknown, now: unknown): ReadonlyArray<Edit> => {
  if (isDeepStrictEqual(now, written)) return [{ path, value: was }]
  if (!Array.isArray(was) || !Array.isArray(written) || !Array.isArray(now)) return []
  return [{ path, value: now.filter((item) => was.includes(item) || !written.includes(item)) }]
}

const revertRun = Effect.fnUntraced(function* (file: ClientFile.ClientFile, run: Journal.Run, remarks: Set<string>) {
  const bytes = run.before === undefined ? undefined : Buffer.from(run.before, "base64")
  const original = yield* ClientFile.fromBytes(file.client, file.path, bytes)
  if (file.bytes !== undefined && Journal.digestOf(file.bytes) === run.digest) return original
  remarks.add("keep what has been edited since init")
  const edits = run.edits.flatMap(({ path, value: written }): ReadonlyArray<Edit> => {
    const [was, now] = [valueAt(original.value, path), valueAt(file.value, path)]
    if (!isObject(written)) return revertSetting(path, was, written, now)
    if (!isObject(now) || roleOf(now) === undefined || isDeepStrictEqual(now, was)) return []
    if (isDeepStrictEqual(now, written)) return [{ path, value: was }]
    const value = revertEdited(was, written, now)
    if (value === undefined) remarks.add(`leave ${path.at(-1)} alone: it has been edited. Change or remove it by hand`)
    return value === undefined ? [] : [{ path, value }]
  })
  return yield* ClientFile.edit(file, edits, original)
})

export const revert = (before: ClientFile.ClientFile, { runs }: Journal.Journal): Effect.Effect<Plan, FileError> =>
  Effect.suspend(() => {
    const remarks = new Set<string>()
    const steps = before.bytes === undefined ? [] : runs.toReversed()
    return Effect.map(
      Effect.reduce(steps, before, (file, run) => revertRun(file, run, remarks)),
      (after) => {
        const whole = after.bytes === undefined ? "remove the file, which init made" : "restore the file as it was"
        return { before, after, edits: [], remarks: remarks.size > 0 || steps.length === 0 ? [...remarks] : [whole] }
      }
    )
  })
