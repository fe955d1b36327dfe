/** Loads the `images` of a call: files under the same guards as text, or `data:` URLs. Nothing is fetched. */
import type { ImagePart } from "../../Message.js"
import { ContextError } from "./ContextError.js"
import * as Disk from "./disk.js"
import type { Guard } from "./guard.js"
import { limits, mebibytes } from "./limits.js"
import * as Locate from "./locate.js"
import type { Work } from "./pace.js"

const SIGNATURES: ReadonlyArray<readonly [mediaType: string, hex: RegExp]> = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/]
]

const refuse = (name: string, why: string): ContextError =>
  new ContextError({ message: `The image ${name} cannot be sent: ${why}.` })

/** The type comes from the bytes: a name or a declared type could pass any file off as an image. */
const toPart = (name: string, bytes: Buffer): ImagePart => {
  const head = bytes.toString("hex", 0, 12)
  const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(head)) ?? []
  if (mediaType === undefined) throw refuse(name, "it is not a PNG, JPEG, GIF or WebP")
  return { type: "image", mediaType, data: bytes.toString("base64") }
}

const fromData = (name: string, url: string): ImagePart => {
  const header = /^data:[^,]{0,200};base64,/i.exec(url)
  if (header === null) throw refuse(name, "a data: URL must look like data:image/png;base64,…")
  const bytes = Buffer.from(url.slice(header[0].length), "base64")
  if (bytes.length > limits.imageBytes) throw refuse(name, Disk.tooLarge(limits.imageBytes).withheld)
  return toPart(name, bytes)
}

const fromFile = (guard: Guard, typed: string): ImagePart => {
  const place = Locate.find(guard, typed)
  if (place === undefined) throw Locate.notFound(guard, typed)
  const refusal =
    guard.refusal(place.real, place.path) ?? (Disk.stat(place.real)?.isFile() ? undefined : Disk.NOT_A_FILE)
  const bytes = refusal === undefined ? Disk.read(place.real, limits.imageBytes) : { withheld: refusal }
  if (Disk.isWithheld(bytes)) throw refuse(`'${typed}'`, bytes.withheld)
  return { ...toPart(`'${typed}'`, bytes), path: place.real }
}

export const isInline = (image: string): boolean => /^data:/i.test(image)

/** Every image is sent, or the call fails. A part from a file has its real path. */
export function* load(guard: Guard, images: ReadonlyArray<string>): Work<Array<ImagePart>> {
  const parts: Array<ImagePart> = []
  let bytes = 0
  for (const [index, image] of images.entries()) {
    const name = `number ${index + 1}`
    if (/^https?:/i.test(image)) throw refuse(name, "Signalbox does not fetch URLs. Give a file or a data: URL")
    const part = isInline(image) ? fromData(name, image) : fromFile(guard, image)
    bytes += part.data.length * 0.75
    if (bytes > limits.totalImageBytes)
      throw refuse(name, `the images together pass ${mebibytes(limits.totalImageBytes)}`)
    parts.push(part)
    yield
  }
  return parts
}
