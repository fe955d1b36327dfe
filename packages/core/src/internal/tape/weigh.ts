import type { Entry } from "../../TapeRecorder.js"

/** A Handler's result may even hold itself. */
const maxDepth = 300
const heaviest = 64 * 1024 * 1024

const sizeOf = (value: unknown, depth = 0): number => {
  if (depth > maxDepth) return heaviest
  if (typeof value === "string") return value.length + 8
  if (typeof value !== "object" || value === null) return 8
  let size = 8
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    size += 8 + sizeOf(child, depth + 1)
    if (size > heaviest) break
  }
  return size
}

/** About how many bytes an entry takes when written, found without writing it. */
export const weigh = ({ params, modifiedParams, result, error, originalAnswer }: Entry): number =>
  300 + sizeOf(params) + sizeOf(modifiedParams) + sizeOf(result) + sizeOf(error) + sizeOf(originalAnswer)
