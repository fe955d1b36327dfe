/** Money and days, as the commands and the console both give them. It imports nothing, so that the page can use it. */

/** Cents, or as many places as a smaller amount needs. */
export const dollars = (amount: number): string =>
  `$${amount === 0 || amount >= 0.1 ? amount.toFixed(2) : amount.toFixed(amount >= 0.001 ? 4 : 6)}`

/** To a millionth, so that sums of prices compare as they would on paper. */
export const sum = (amounts: ReadonlyArray<number>): number =>
  Math.round(amounts.reduce((total, amount) => total + amount, 0) * 1e6) / 1e6

export const dayOf = (epochMillis: number): string => new Date(epochMillis).toISOString().slice(0, 10)

/** The UTC day of that long ago. "The last 7 days" begin with it, so they hold all of the last 168 hours. */
export const dayBefore = (epochMillis: number, days: number): string => dayOf(epochMillis - days * 86_400_000)

interface Billed {
  readonly inputTokens: number
  readonly outputTokens: number
  readonly cost: number
  readonly estimated?: number | undefined
}

/** The tokens of a model without a price are booked at nothing. */
export const isUnpriced = ({ cost, inputTokens, outputTokens }: Billed): boolean =>
  cost === 0 && inputTokens + outputTokens > 0

/** What these cost together, with `~` before it if it holds an estimate. */
export const spentText = (bills: ReadonlyArray<Billed>): string => {
  const cost = sum(bills.map((bill) => bill.cost))
  if (cost === 0 && bills.some(isUnpriced)) return "no price"
  return `${bills.some((bill) => bill.estimated && bill.cost > 0) ? "~" : ""}${dollars(cost)}`
}
