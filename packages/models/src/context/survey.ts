/** What a conversation's attachments amount to on disk right now: this call's, and those of earlier turns. */
import { ContextError } from "./ContextError.js"
import * as Disk from "./disk.js"
import * as Expand from "./expand.js"
import type { Guard } from "./guard.js"
import type { Work } from "./pace.js"

export interface Request {
  readonly context: ReadonlyArray<string>
  readonly priority: ReadonlyArray<string>
  readonly earlier: ReadonlyArray<Expand.Attachment>
}

export interface Survey {
  /** By real path. */
  readonly files: ReadonlyMap<string, Expand.File>
  readonly priority: ReadonlySet<string>
  /** The files that this call attaches, as opposed to earlier ones. */
  readonly current: ReadonlySet<string>
  /** Reasons by absolute path. */
  readonly withheld: ReadonlyMap<string, string>
  /** This call's attachments that no earlier turn made. */
  readonly attachments: ReadonlyArray<Expand.Attachment>
}

export const priorityWithheld = (guard: Guard, path: string, reason: string): ContextError =>
  new ContextError({
    message:
      `The priority file '${guard.name(path)}' cannot be sent: ${reason}. Remove it from 'priority_context'` +
      (reason.startsWith("secret") ? ", or list it under 'files.allowSecrets' in the Signalbox config." : ".")
  })

const keyOf = ({ path, glob, except }: Expand.Attachment): string => JSON.stringify([path, glob, except])

export function* survey(guard: Guard, request: Request): Work<Survey> {
  const found = Expand.nothing()
  const first = yield* Expand.expand(guard, request.priority, found)
  for (const { path } of first) {
    const reason = found.withheld.get(path)
    if (reason !== undefined) throw priorityWithheld(guard, path, reason)
  }
  const priority = new Set(found.files.keys())
  const attachments = [...first, ...(yield* Expand.expand(guard, request.context, found))]
  const current = new Set(found.files.keys())

  const seen = new Set(attachments.map(keyOf))
  for (const attachment of request.earlier) {
    yield
    if (seen.has(keyOf(attachment))) continue
    seen.add(keyOf(attachment))
    yield* Expand.collect(guard, attachment, found)
  }
  // A file that git ignores is sent all the same when another entry names it, or the folder that it is in.
  const entered = new Set([...attachments, ...request.earlier].map(({ path }) => Disk.asFolder(path)))
  for (const path of found.withheld.keys())
    if (found.files.has(path) || (entered.has(path) && found.withheld.get(path) === Expand.IGNORED))
      found.withheld.delete(path)

  const known = new Set(request.earlier.map(keyOf))
  return { ...found, priority, current, attachments: attachments.filter((attachment) => !known.has(keyOf(attachment))) }
}
