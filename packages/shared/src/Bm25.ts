/** The two weights of Okapi BM25. A text's score is the sum, over the query's terms, of their product. */

/** The weight of a term that `holders` of `all` texts hold. */
export const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5))

/** The weight of `count` occurrences in a text that is `length` times as long as most. */
export const saturation = (count: number, length: number, lengthBias = 0.75): number =>
  count / (count + 1.2 * (1 - lengthBias + lengthBias * length))
