/** What every Layer of `Ledger` does alike. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { dayOf, dollars, sum } from "./Amounts.js"
import type { Budget, Reservation, Total } from "./Ledger.js"

export { dayOf, dollars, sum }

export const today: Effect.Effect<string> = Effect.map(Clock.currentTimeMillis, dayOf)

const ownLimit = ({ principals = {}, dailyPerPrincipal }: Budget, principal: string): number | undefined =>
  Object.hasOwn(principals, principal) ? principals[principal] : dailyPerPrincipal

export const isLimited = (budget: Budget, principal: string): boolean =>
  (budget.daily ?? ownLimit(budget, principal)) !== undefined

/** Why a reservation does not fit beside today's totals, if it does not. */
export const admit = (
  { conversation: { principal }, cost, model }: Omit<Reservation, "id">,
  budget: Budget,
  totals: ReadonlyArray<Total>
): { readonly message: string; readonly left: number } | undefined => {
  const standing = (name: string, limit: number | undefined, counted: ReadonlyArray<Total>) => {
    if (limit === undefined) return []
    const [spent, reserved] = [sum(counted.map((one) => one.cost)), sum(counted.map((one) => one.reserved))]
    return [{ name, limit, spent, reserved, left: Math.max(0, sum([limit, -spent, -reserved])) }]
  }
  const own = totals.filter((total) => total.principal === principal)
  const [tightest] = [
    ...standing("the daily budget", budget.daily, totals),
    ...standing(`the daily budget of '${principal}'`, ownLimit(budget, principal), own)
  ].sort((a, b) => a.left - b.left)
  if (tightest === undefined || cost <= tightest.left) return undefined
  const { name, limit, spent, reserved, left } = tightest
  const held = reserved > 0 ? `, ${dollars(reserved)} reserved for requests in progress` : ""
  return {
    left,
    message:
      `A request to ${model} could cost up to ${dollars(cost)}, and ${name} has ${dollars(left)} of ${dollars(limit)} left ` +
      `(${dollars(spent)} spent${held}), so it cannot be sent. The budget is models.budget in the config, and starts anew at midnight UTC.`
  }
}
