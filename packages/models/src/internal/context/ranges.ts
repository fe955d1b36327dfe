/** Sets of lines of a file. */

/** The first and the last line, counted from 1. */
export type Range = readonly [first: number, last: number]

/** Sorted, with ranges that overlap or have at most `gap` lines between them joined. */
export const merge = (ranges: ReadonlyArray<Range>, gap = 0): Array<Range> => {
  const merged: Array<[number, number]> = []
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1)
    if (previous !== undefined && first <= previous[1] + gap + 1) previous[1] = Math.max(previous[1], last)
    else merged.push([first, last])
  }
  return merged
}

/** Merged, and without what lies past the end of a file. */
export const within = (ranges: ReadonlyArray<Range>, lineCount: number): Array<Range> =>
  merge(ranges).flatMap(([first, last]) => (first > lineCount ? [] : [[first, Math.min(last, lineCount)] as const]))

/** Whether one of the merged ranges holds all of `range`. */
export const cover = (merged: ReadonlyArray<Range>, range: Range): boolean =>
  merged.some(([first, last]) => first <= range[0] && range[1] <= last)

export const inWords = (ranges: ReadonlyArray<Range>): string =>
  ranges.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)).join(",")

/** The lines of `ranges` that `others` do not hold. Both are merged. */
export const without = (ranges: ReadonlyArray<Range>, others: ReadonlyArray<Range>): Array<Range> =>
  ranges.flatMap(([first, last]) => {
    const rest: Array<Range> = []
    let next = first
    for (const [from, to] of others) {
      if (to < next || from > last) continue
      if (from > next) rest.push([next, from - 1])
      next = to + 1
    }
    return next > last ? rest : [...rest, [next, last] as const]
  })
