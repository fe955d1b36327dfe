/** A seeded source of choices (mulberry32). Each actor forks its own, so that timing does not change what it chooses. */
export const seeded = (seed) => {
  let state = seed
  const next = () => {
    state = (state + 0x6d2b79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
  const below = (count) => Math.floor(next() * count)
  return {
    below,
    chance: (share) => next() < share,
    pick: (items) => items[below(items.length)],
    /** One key of `{ key: weight }`. */
    weighted: (weights) => {
      let left = next() * Object.values(weights).reduce((sum, weight) => sum + weight)
      return Object.keys(weights).find((key) => {
        left -= weights[key]
        return left < 0
      })
    },
    fork: () => seeded(below(2 ** 32))
  }
}
