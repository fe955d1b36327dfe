import type { Entry } from "../../TapeRecorder.js"

const sizeOf = (value: unknown): number => {
  if (typeof value === "string") return value.length + 8
  if (typeof value !== "object" || value === null) return 8
  let size = 8
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item)
  else for (const key in value) size += key.length + sizeOf((value as Record<string, unknown>)[key])
  return size
}

/** About how many bytes an entry takes when written, found without writing it. */
export const weigh = ({ params, modifiedParams, result, error, originalAnswer }: Entry): number =>
  300 + sizeOf(params) + sizeOf(modifiedParams) + sizeOf(result) + sizeOf(error) + sizeOf(originalAnswer)
