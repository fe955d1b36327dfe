/** Opens a tape to add to it. What is on it stays, but for half a last line. */
import { type FileHandle, mkdir, open } from "node:fs/promises"
import { dirname } from "node:path"
import { Decoder, header, type Options, TapeError } from "@signalbox/core/TapeFormat"
import * as Either from "effect/Either"

const step = 65_536

const bytesAt = async (handle: FileHandle, from: number, length: number): Promise<Buffer> => {
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, from)
  return buffer.subarray(0, bytesRead)
}

const lastLineStart = async (handle: FileHandle, size: number): Promise<number> => {
  for (let end = size; end > 0; end -= step) {
    const from = Math.max(0, end - step)
    const found = (await bytesAt(handle, from, end - from)).lastIndexOf("\n")
    if (found >= 0) return from + found + 1
  }
  return 0
}

const checkAndMend = async (handle: FileHandle, file: string, size: number): Promise<void> => {
  const decoder = new Decoder(file)
  for (const line of (await bytesAt(handle, 0, step)).toString().split("\n")) {
    const read = decoder.next(line)
    if (Either.isLeft(read)) {
      const refusal = "Nothing was recorded to it: name a new file, or a tape in UTF-8."
      throw new TapeError({ message: `${read.left.message.replace(/ Make one.*/, "")} ${refusal}` })
    }
    if (read.right !== undefined) break
  }
  const start = await lastLineStart(handle, size)
  if (start === size) return
  const last = decoder.next((await bytesAt(handle, start, size - start)).toString(), false)
  if (start > 0 && Either.getOrUndefined(last)?._tag === "Torn") await handle.truncate(start)
  else await handle.appendFile("\n")
}

export const openTape = async (
  file: string,
  options: Options
): Promise<{ readonly handle: FileHandle; readonly size: number }> => {
  await mkdir(dirname(file), { recursive: true })
  const handle = await open(file, "a+", 0o600)
  try {
    const { size } = await handle.stat()
    if (size > 0) await checkAndMend(handle, file, size)
    await handle.appendFile(header(options))
    return { handle, size }
  } catch (error) {
    await handle.close()
    throw error
  }
}
