/** Whether a provider takes these images in one request. */
import { imageMeta } from "image-meta"
import type { ImageLimits } from "../../Adapter.js"
import type { ImagePart } from "../../Message.js"
import { limits } from "./limits.js"

/** The size is in the header, which in a JPEG follows the metadata. */
const HEADER_CHARACTERS = 512 * 1024

/** Zero if the header cannot be read. The provider then decides. */
const longestSide = ({ data }: ImagePart): number => {
  try {
    const { width = 0, height = 0 } = imageMeta(Buffer.from(data.slice(0, HEADER_CHARACTERS), "base64"))
    return Math.max(width, height)
  } catch {
    return 0
  }
}

/** Base64 takes four characters for three bytes, and people know their files by the bytes. */
const fileSize = (characters: number): string => `${Number(((characters * 0.75) / 2 ** 20).toFixed(2))} MiB`

const ANY_PROVIDER: ImageLimits = { together: (limits.totalImageBytes * 4) / 3 + 4 * limits.images }

/** Gives a function that adds an image to the request, or else says what the provider takes. */
export const makeAdmitter = (given: ImageLimits = ANY_PROVIDER): ((image: ImagePart) => string | undefined) => {
  const { each = Infinity, together = Infinity, count = Infinity, side = Infinity, sideOfMany } = given
  const sides: Array<number> = []
  let total = 0
  return (image) => {
    const { length } = image.data
    if (length > each) return `images of up to ${fileSize(each)}, and this one has ${fileSize(length)}`
    if (total + length > together) return `${fileSize(together)} of images in a request`
    if (sides.length >= count) return `${count} images in a request`
    const longest = given.side === undefined ? 0 : longestSide(image)
    if (longest > side) return `images of up to ${side} pixels a side, and this one has ${longest}`
    if (sideOfMany && sides.length >= sideOfMany.above && Math.max(longest, ...sides) > sideOfMany.side) {
      return `${sideOfMany.above} images in a request if one has over ${sideOfMany.side} pixels a side`
    }
    sides.push(longest)
    total += length
    return undefined
  }
}
