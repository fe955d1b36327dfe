/** Inputs for the tests that fuzz a reader: well-formed JSON with the wrong things in it, and spoilt text. */
import { FastCheck } from "effect"

type Path = ReadonlyArray<string>

/** FastCheck's settings. `FUZZ_SEED` changes the seed, and `FUZZ_SCALE` multiplies the runs. */
export const runs = (count: number): { readonly seed: number; readonly numRuns: number } => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: count * Number(process.env.FUZZ_SCALE ?? 1)
})

/** Among them are objects that cannot be made a string, and names that every object inherits. */
export const oddValues: ReadonlyArray<unknown> = [
  ...[undefined, null, true, 0, -1, 1.5, 1e308, "", "x", "__proto__", "constructor", "\0\ud800\n"],
  ...[[], [null], [[]], ["x"], [{ toString: 0 }], {}, { toString: 0, valueOf: 0 }, { length: 1e9, a: null }],
  JSON.parse('{ "__proto__": { "polluted": true } }')
]

const isHolder = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null

const pathsIn = (value: unknown): ReadonlyArray<Path> =>
  isHolder(value)
    ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])])
    : []

const replaced = (value: unknown, [key, ...rest]: Path, odd: unknown): unknown => {
  if (key === undefined) return odd
  if (!isHolder(value)) return value
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replaced(value[key], rest, odd) })
}

/** Each field of `valid` with each odd value, then `mixed` seeded ones with several fields wrong at once. */
export const mutantsOf = <A>(valid: A, mixed = 30): ReadonlyArray<A> => {
  const paths = pathsIn(valid)
  const odd = FastCheck.oneof(FastCheck.constantFrom(...oddValues), FastCheck.jsonValue({ maxDepth: 2 }))
  const edits = FastCheck.array(FastCheck.tuple(FastCheck.constantFrom(...paths), odd), { minLength: 2, maxLength: 4 })
  const all = [
    ...paths.flatMap((path) => oddValues.map((value) => [[path, value] as const])),
    ...FastCheck.sample(edits, runs(mixed))
  ]
  return all.map((some) =>
    JSON.parse(JSON.stringify(some.reduce<unknown>((value, [path, to]) => replaced(value, path, to), valid)))
  )
}

/** Texts made of these pieces, in any order. */
export const soupOf = (pieces: ReadonlyArray<string>, maxLength = 30): FastCheck.Arbitrary<string> =>
  FastCheck.string({ unit: FastCheck.constantFrom(...pieces, "\0", "\ud800", "é", "\r"), maxLength, size: "max" })

/** Valid texts in which a few stretches are cut out, or replaced by one of the pieces. */
export const spoilt = (
  valid: FastCheck.Arbitrary<string>,
  pieces: ReadonlyArray<string>
): FastCheck.Arbitrary<string> => {
  const edit = FastCheck.tuple(FastCheck.nat(), FastCheck.nat(3), FastCheck.constantFrom("", ...pieces))
  return FastCheck.tuple(valid, FastCheck.array(edit, { minLength: 1, maxLength: 3 })).map(([whole, edits]) =>
    edits.reduce((text, [place, length, piece]) => {
      const at = place % (text.length + 1)
      return text.slice(0, at) + piece + text.slice(at + length)
    }, whole)
  )
}
