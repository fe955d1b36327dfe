/** Loads the images of a call: files under the same guards as text, or `data:` URLs. Nothing is fetched. */

import * as Effect from "effect/Effect"
import type { Adapter } from "../../Adapter.js"
import { ContextError } from "../../Errors.js"
import type { ImagePart } from "../../Message.js"
import * as Disk from "./disk.js"
import type { Guard } from "./guard.js"
import { makeAdmitter } from "./imageLimits.js"
import { limits, mebibytes } from "./limits.js"
import * as Locate from "./locate.js"
import { breathe } from "./pace.js"

const SIGNATURES: ReadonlyArray<readonly [mediaType: string, hex: RegExp]> = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/]
]

const refuse = (name: string, why: string): ContextError =>
  new ContextError({ message: `The image ${name} cannot be sent: ${why}.` })

export const isInline = (image: string): boolean => /^data:/i.test(image)

export const hasImageName = (path: string): boolean => /\.(?:png|jpe?g|gif|webp)$/i.test(path)

type Read = { readonly bytes: Buffer; readonly path?: string } | Disk.Withheld

const fromData = (url: string): Read => {
  const header = /^data:[^,]{0,200};base64,/i.exec(url)
  if (header === null) return { withheld: "a data: URL must look like data:image/png;base64,…" }
  const bytes = Buffer.from(url.slice(header[0].length), "base64")
  return bytes.length > limits.imageBytes ? Disk.tooLarge(limits.imageBytes) : { bytes }
}

const fromFile = Effect.fnUntraced(function* (guard: Guard, typed: string): Effect.fn.Return<Read, ContextError> {
  const place = (yield* Locate.find(guard, typed)) ?? (yield* Locate.notFound(guard, typed))
  const refusal = guard.refusal(place.real, place.path)
  if (refusal !== undefined) return { withheld: refusal }
  if (Disk.stat(place.real)?.isFile() !== true) return { withheld: Disk.NOT_A_FILE }
  const bytes = Disk.read(place.real, limits.imageBytes)
  return Disk.isWithheld(bytes) ? bytes : { bytes, path: place.real }
})

/** The type comes from the bytes: a name or a declared type could pass any file off as an image. */
const mediaTypeOf = (bytes: Buffer): string | undefined =>
  SIGNATURES.find(([, signature]) => signature.test(bytes.toString("hex", 0, 12)))?.[0]

/** Every image is sent, once, or the call fails. A part from a file has its real path. */
export const load = Effect.fnUntraced(function* (
  guard: Guard,
  { provider, imageLimits }: Adapter,
  images: ReadonlyArray<string>
): Effect.fn.Return<Array<ImagePart>, ContextError> {
  const parts: Array<ImagePart> = []
  const admit = makeAdmitter(imageLimits)
  let total = 0
  for (const [index, image] of images.entries()) {
    const number = `number ${index + 1}`
    if (/^https?:/i.test(image)) {
      return yield* refuse(number, "Signalbox does not fetch URLs. Give a file or a data: URL")
    }
    const name = isInline(image) ? number : `'${image}'`
    const read = isInline(image) ? fromData(image) : yield* fromFile(guard, image)
    if (Disk.isWithheld(read)) return yield* refuse(name, read.withheld)
    const { bytes, path } = read
    const mediaType = mediaTypeOf(bytes)
    if (mediaType === undefined) return yield* refuse(name, "it is not a PNG, JPEG, GIF or WebP")
    total += bytes.length
    if (total > limits.totalImageBytes) {
      return yield* refuse(number, `the images together pass ${mebibytes(limits.totalImageBytes)}`)
    }
    if (path !== undefined && parts.some((part) => part.path === path)) continue
    if (parts.length === limits.images) return yield* refuse(name, `a call takes ${limits.images} images at most`)
    const part: ImagePart = {
      type: "image",
      mediaType,
      data: bytes.toString("base64"),
      ...(path !== undefined && { path })
    }
    const limit = admit(part)
    if (limit !== undefined) return yield* refuse(name, `${provider} takes ${limit}. Send smaller or fewer images`)
    parts.push(part)
    yield* breathe
  }
  return parts
})
