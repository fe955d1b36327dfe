import { createReadStream } from "node:fs"
import { Decoder, type Line, TapeError } from "@signalbox/core/TapeFormat"
import * as Text from "@signalbox/shared/Text"
import * as Either from "effect/Either"
import { getDecoder } from "iconv-lite"

const maxLineBytes = 256 * 1024 * 1024
const [LF, CR] = [0x0a, 0x0d]

const causes: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EDQUOT: "the disk quota is used up",
  EISDIR: "it is a folder",
  ENOENT: "there is no such file",
  ENOSPC: "the disk is full"
}

export const failure = (verb: string, file: string, error: unknown): TapeError => {
  if (error instanceof TapeError) return error
  const { code = "", message } = error as NodeJS.ErrnoException
  return new TapeError({ message: `Cannot ${verb} the tape ${file}: ${causes[code] ?? message}.` })
}

/** The file's bytes, with UTF-16 turned into UTF-8 so that a line end is one byte. */
async function* bytesOf(file: string): AsyncGenerator<Buffer> {
  let convert: ((chunk: Buffer) => Buffer) | undefined
  for await (const chunk of createReadStream(file)) {
    if (convert === undefined) {
      const { encoding } = Text.decodeWithEncoding(chunk)
      const wide = encoding.startsWith("utf-16") ? getDecoder(encoding) : undefined
      convert = (bytes) => (wide === undefined ? bytes : Buffer.from(wide.write(bytes)))
    }
    yield convert(chunk)
  }
}

/** Runs of whole lines, and at last whatever follows the last line end. */
async function* blocksOf(file: string): AsyncGenerator<string> {
  let held: Array<Buffer> = []
  let heldBytes = 0
  for await (const chunk of bytesOf(file)) {
    // A CR at the very end may be half of a CRLF.
    const end = Math.max(chunk.lastIndexOf(LF), chunk.subarray(0, -1).lastIndexOf(CR)) + 1
    if (end > 0) {
      yield Text.decode(Buffer.concat([...held, chunk.subarray(0, end)]))
      ;[held, heldBytes] = [[], 0]
    }
    held.push(chunk.subarray(end))
    heldBytes += chunk.length - end
    if (heldBytes > maxLineBytes) throw new Error("a line is longer than the limit of 256 MiB")
  }
  yield Text.decode(Buffer.concat(held))
}

/** The lines before a damaged one come out before the error does. */
export async function* readLines(file: string): AsyncGenerator<ReadonlyArray<Line>> {
  const decoder = new Decoder(file)
  for await (const block of blocksOf(file)) {
    const texts = block.split(/\r\n?|\n/)
    const lines: Array<Line> = []
    for (const [index, text] of texts.entries()) {
      const isWhole = index < texts.length - 1
      if (!isWhole && text === "") continue
      const line = decoder.next(text, isWhole)
      if (Either.isLeft(line)) {
        yield lines
        throw line.left
      }
      if (line.right !== undefined) lines.push(line.right)
    }
    yield lines
  }
  Either.getOrThrowWith(decoder.end(), (error) => error)
}
