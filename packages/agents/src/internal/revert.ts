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
  const earlier = was ?? []
  if (!Array.isArray(earlier) || !Array.isArray(written) || !Array.isArray(now)) return []
  const has = (list: ReadonlyArray<unknown>, item: unknown) => list.some((each) => isDeepStrictEqual(each, item))
  const restore = (item: unknown) => {
    if (has(earlier, item) || !has(written, item)) return [item]
    // An item that we changed in its place is put back.
    const at = written.findIndex((each) => isDeepStrictEqual(each, item))
    return written.length === earlier.length ? [earlier[at]] : []
  }
  return [{ path, value: now.flatMap(restore) }]
}

const revertRun = Effect.fnUntraced(function* (file: ClientFile.ClientFile, run: Journal.Run, remarks: Set<string>) {
  const bytes = run.before === undefined ? undefined : Buffer.from(run.before, "base64")
  const original = yield* ClientFile.fromBytes(file, bytes)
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
  const edited = yield* ClientFile.edit(file, edits, original)
  const isLeftOver =
    isDeepStrictEqual(valueAt(edited.value, ["hooks"]), {}) && valueAt(original.value, ["hooks"]) === undefined
  const reverted = yield* ClientFile.edit(edited, isLeftOver ? [{ path: ["hooks"], value: undefined }] : [])
  const hasHook = ({ value }: ClientFile.ClientFile) =>
    /signalbox.* hook /.test(JSON.stringify(valueAt(value, ["hooks"])))
  if (file.syntax === "text" || (Journal.addsHooks(run) && hasHook(reverted) && !hasHook(original))) {
    remarks.add("leave the hook alone: it has been edited. Remove it by hand")
  }
  return reverted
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
