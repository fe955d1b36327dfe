/** A diff quotes other files, so the guards of those files hold for their hunks. */
import * as Path from "node:path"
import { counted } from "@signalbox/shared/Wording"
import * as Diff from "./diff.js"
import * as Disk from "./disk.js"
import { BARRED, type Guard, OWN_STATE, SECRET } from "./guard.js"
import { findSecret, hasSecretName } from "./secrets.js"

/** What was found in one diff. Paths are absolute. */
export interface Hunks {
  /** For each name whose hunks stay, the paths that it may mean, likeliest first. */
  readonly kept: ReadonlyArray<ReadonlyArray<string>>
  /** Reasons by path. */
  readonly omitted: ReadonlyMap<string, string>
}

/** A diff does not say which folder it was made in, or whether its names have a prefix such as `a/`. */
const meaningsOf = (name: string, bases: ReadonlyArray<string>): Array<string> => {
  const stripped = name.slice(name.indexOf("/") + 1)
  const forms = /^[abciow12]\//.test(name) ? [stripped, name] : [name, stripped]
  return [...new Set(bases.flatMap((base) => forms.map((form) => Path.resolve(base, form))))]
}

/**
 * The text without the hunks that may not be sent, or why none of it may be. What is found in a diff is noted in
 * `guard.diffs`.
 */
export const screen = (guard: Guard, path: string, text: string): string | Disk.Withheld => {
  const sections = Diff.mayBeDiff(text) ? Diff.sections(text) : []
  const around = sections.filter(({ names }) => names.length === 0)
  const isDiff = around.length < sections.length
  const own = isDiff ? around.flatMap(({ lines }) => lines).join("\n") : text
  const secret = guard.allowsSecret(path) ? undefined : findSecret(own)
  if (secret !== undefined) return { withheld: secret }
  if (!isDiff) return text
  const above = Disk.foldersAbove([path, ...guard.roots].map((path) => ({ path })))
  const bases = [...new Set([...guard.roots, ...above])]
  const kept: Array<ReadonlyArray<string>> = []
  const omitted = new Map<string, string>()

  /** Any meaning of a name can bar it, but only the likeliest can allow it. */
  const refusalOf = (name: string, meanings: ReadonlyArray<string>, hunks: string): string | undefined => {
    if (meanings.some((one) => guard.reservedFor(one) !== undefined)) return BARRED
    if (meanings.some((one) => guard.rootOf(one) !== undefined && guard.isOwn(one))) return OWN_STATE
    if ([path, ...meanings.slice(0, 1)].some(guard.allowsSecret)) return undefined
    return hasSecretName(Disk.slashed(name)) ? SECRET : findSecret(hunks)
  }

  let hasRest = false
  const parts = sections.map(({ lines, names }) => {
    const hunks = lines.join("\n")
    const files = names.map((name) => ({ name, meanings: meaningsOf(name, bases) }))
    for (const { meanings, name } of files) {
      const reason = refusalOf(name, meanings, hunks)
      if (reason === undefined) continue
      omitted.set(meanings[0] ?? name, reason)
      return `[${counted(lines.length, "line")} on one file withheld: ${reason}]`
    }
    kept.push(...files.map(({ meanings }) => meanings))
    hasRest ||= hunks.trim() !== ""
    return hunks
  })
  guard.diffs.set(path, { kept, omitted })
  // The reason may hold for this provider alone.
  return hasRest ? parts.join("\n") : { withheld: [...omitted.values()][0] ?? SECRET, passing: true }
}
