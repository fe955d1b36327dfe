/** What a conversation's attachments amount to on disk right now: this call's, and those of earlier turns. */
import * as Effect from "effect/Effect"
import { ContextError } from "../../Errors.js"
import type { Surveyed } from "./change/choose.js"
import * as Disk from "./disk.js"
import * as Expand from "./expand.js"
import { type Guard, SECRET } from "./guard.js"
import * as Pdf from "./pdf.js"
import type { Attachment } from "./Receipt.js"

export interface Request {
  readonly context: ReadonlyArray<string>
  readonly priority: ReadonlyArray<string>
  readonly earlier: ReadonlyArray<Attachment>
  /** Piped input, which counts as a named file at this path. */
  readonly input?: { readonly path: string; readonly bytes: Buffer } | undefined
}

export interface Survey {
  /** By real path. */
  readonly files: ReadonlyMap<string, Expand.File>
  readonly priority: ReadonlySet<string>
  /** The files that this call names one by one, and the priority files of earlier turns. */
  readonly wanted: ReadonlySet<string>
  /** The files that this call adds to those of earlier turns. Empty when they attached nothing. */
  readonly added: ReadonlySet<string>
  /** What this call's own entries name, withheld or not. */
  readonly asked: ReadonlyArray<string>
  /** Those that are never packed, only searched, by real path. */
  readonly large: ReadonlyMap<string, Expand.File>
  /** The real paths of the images that this call names. */
  readonly images: ReadonlyArray<string>
  /** The top folders of the git checkouts in which folders were walked. */
  readonly checkouts: ReadonlyArray<string>
  /** For the caller. */
  readonly notices: ReadonlyArray<string>
  /** Reasons by absolute path. */
  readonly withheld: ReadonlyMap<string, string>
  /** This call's attachments that no earlier turn made. */
  readonly attachments: ReadonlyArray<Attachment>
  readonly change?: Surveyed | undefined
}

const BY_NAME = `${SECRET}, since files with such a path usually hold keys or passwords`

export const priorityWithheld = (guard: Guard, path: string, reason: string): ContextError =>
  new ContextError({
    message:
      `The priority file '${guard.name(path)}' cannot be sent: ${reason === SECRET ? BY_NAME : reason}. ` +
      "Nothing was sent. Remove it from 'priority_context'" +
      (reason.startsWith(SECRET) ? ", or list it under 'files.allowSecrets' in the Signalbox config." : ".")
  })

const keyOf = ({ path, glob, except, lines, priority }: Attachment): string =>
  JSON.stringify([path, glob, except, lines, priority])

const addInput = (guard: Guard, found: Expand.Found, { bytes, path }: NonNullable<Request["input"]>): void => {
  const refusal = guard.refusal(path)
  guard.pinned.set(path, bytes)
  if (refusal === undefined) found.files.set(path, { path, size: bytes.length, stamp: "", named: true })
  else found.withheld.set(path, refusal)
}

export const survey = Effect.fnUntraced(function* (
  guard: Guard,
  request: Request
): Effect.fn.Return<Survey, ContextError> {
  const found = Expand.nothing()
  const first = yield* Expand.expand(guard, request.priority, found)
  for (const { path } of first) {
    const real = Disk.resolved(path)
    const reason = found.large.has(real) && !found.files.has(real) ? Expand.TOO_LARGE_TO_SEND : found.withheld.get(path)
    if (reason !== undefined) return yield* priorityWithheld(guard, path, reason)
  }
  const priority = new Set([...found.files.keys(), ...found.images])
  const attachments = [
    ...first.map((one) => ({ ...one, priority: true })),
    ...(yield* Expand.expand(guard, request.context, found))
  ]
  if (request.input !== undefined) addInput(guard, found, request.input)
  const wanted = new Set([...found.files.values()].filter((file) => file.named).map(({ path }) => path))

  const before = Expand.nothing(found.git)
  for (const attachment of request.earlier.filter((one) => one.priority))
    yield* Expand.collect(guard, attachment, before)
  for (const path of before.files.keys()) wanted.add(path)
  for (const attachment of request.earlier.filter((one) => !one.priority))
    yield* Expand.collect(guard, attachment, before)
  const files =
    before.files.size === 0
      ? found.files
      : new Map([...found.files, ...[...before.files].filter(([path]) => found.files.get(path)?.named !== true)])
  const large = new Map([...before.large, ...found.large].filter(([path]) => !files.has(path)))
  // An image that is named is sent as one, although a folder holds it too.
  for (const path of [...before.images, ...found.images]) files.delete(path)
  yield* Pdf.extract(guard, files.keys())
  const withheld = new Map([...before.withheld, ...found.withheld])
  // What git ignores is sent all the same when another entry names it.
  const entered = new Set([...attachments, ...request.earlier].map(({ path }) => Disk.asFolder(path)))
  const isTaken = (path: string) => files.has(path) || large.has(path) || found.images.has(path)
  for (const [path, reason] of withheld) {
    if ((reason === Expand.IGNORED || reason === Expand.AMONG_MANY) && (isTaken(path) || entered.has(path)))
      withheld.delete(path)
  }
  const known = new Set(request.earlier.map(keyOf))
  return {
    files,
    priority,
    wanted,
    asked: [
      ...new Set([...found.files.keys(), ...found.large.keys(), ...found.images, ...found.withheld.keys()])
    ].filter((path) => isTaken(path) || withheld.has(path)),
    added: new Set(known.size === 0 ? [] : [...found.files.keys()].filter((path) => !before.files.has(path))),
    large,
    images: [...found.images],
    checkouts: [...found.git.repositories.keys()],
    notices: [...found.git.failures],
    withheld,
    attachments: attachments.filter((attachment) => !known.has(keyOf(attachment)))
  }
})
