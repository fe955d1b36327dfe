import { dayBefore, dollars, isUnpriced, spentText } from "@signalbox/models/Amounts"
import { counted } from "@signalbox/shared/Wording"
import type { JSX } from "preact"
import type { Spend as Total } from "../../api/Shapes.js"
import { withQuery } from "../lib/api.js"
import { number, visible } from "../lib/format.js"
import { setParam, useParam } from "../lib/route.js"
import { useLoad } from "../lib/useLoad.js"
import { Section, Wide } from "../parts/Labels.js"
import { Await, Empty } from "../parts/States.js"
import type { ViewProps } from "./View.js"

type Totals = ReadonlyArray<Total>

const colours = 7

const lengths = [7, 30, 90]

/** From the day of that long ago, as `signalbox spend --since` counts. */
const lastDays = (length: number): ReadonlyArray<string> =>
  Array.from({ length: length + 1 }, (_, index) => dayBefore(Date.now(), length - index))

const sum = (totals: Totals, field: "cost" | "reserved" | "requests" | "inputTokens" | "outputTokens" = "cost") =>
  totals.reduce((all, total) => all + total[field], 0)

type Key = "model" | "principal" | "day"

/** The dearest first, or of days the latest. */
const grouped = (totals: Totals, by: Key) =>
  [...new Set(totals.map((total) => total[by]))]
    .map((name) => ({ name, totals: totals.filter((total) => total[by] === name) }))
    .sort((a, b) => (by === "day" ? b.name.localeCompare(a.name) : sum(b.totals) - sum(a.totals)))

/** So that the axis has round marks. */
const roundUp = (value: number) => {
  const unit = 10 ** Math.floor(Math.log10(value))
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10)
}

const colourOf = (rank: number) => `series-${Math.min(rank, colours - 1)}`

const Chart = ({ totals, days }: { readonly totals: Totals; readonly days: ReadonlyArray<string> }) => {
  const models = grouped(totals, "model")
  const on = (day: string, some: Totals) => sum(some.filter((total) => total.day === day))
  const top = roundUp(Math.max(0.001, ...days.map((day) => on(day, totals))))
  const labelEvery = Math.ceil(days.length / 5)
  return (
    <div class="chart" role="img" aria-label="Spend by day and model">
      <div class="axis">
        {[1, 0.5, 0].map((share) => (
          <span key={share}>{dollars(top * share)}</span>
        ))}
      </div>
      {days.map((day, index) => (
        <div key={day} class="day" title={`${day}: ${dollars(on(day, totals))}`}>
          {models.map(({ name, totals: own }, rank) => (
            <div
              key={name}
              class={colourOf(rank)}
              style={{ height: `${(100 * on(day, own)) / top}%` }}
              title={`${day}, ${name}: ${dollars(on(day, own))}`}
            />
          ))}
          {(days.length - 1 - index) % labelEvery === 0 && <span>{day.slice(5)}</span>}
        </div>
      ))}
    </div>
  )
}

const Table = ({ totals, by }: { readonly totals: Totals; readonly by: Key }) => {
  const hasReserved = sum(totals, "reserved") > 0
  return (
    <Section title={`By ${by}`}>
      <Wide>
        <table class="figures">
          <thead>
            <tr>
              {[by, "cost", ...(hasReserved ? ["reserved"] : []), "requests", "tokens in", "tokens out"].map(
                (heading) => (
                  <th key={heading}>{heading}</th>
                )
              )}
            </tr>
          </thead>
          <tbody>
            {grouped(totals, by).map(({ name, totals: own }, rank) => (
              <tr key={name}>
                <td>
                  {by === "model" && <span class={`swatch ${colourOf(rank)}`} />}
                  {visible(name)}
                </td>
                <td>{spentText(own)}</td>
                {hasReserved && <td>{dollars(sum(own, "reserved"))}</td>}
                <td>{number(sum(own, "requests"))}</td>
                <td>{number(sum(own, "inputTokens"))}</td>
                <td>{number(sum(own, "outputTokens"))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Wide>
    </Section>
  )
}

/** What the total leaves out, or is unsure of. */
const caveatsOf = (totals: Totals): ReadonlyArray<string> => {
  const reserved = sum(totals, "reserved")
  const unpriced = sum(totals.filter(isUnpriced), "requests")
  const estimated = totals.reduce((all, total) => all + (total.estimated ?? 0), 0)
  return [
    reserved > 0 && `Reserved besides, for requests that have no bill yet: ${dollars(reserved)}.`,
    unpriced > 0 && `Not counted, because the model has no price: ${counted(unpriced, "request")}.`,
    estimated > 0 && `Estimated, because the provider reported no usage: ${counted(estimated, "request")} (~).`
  ].filter((caveat) => caveat !== false)
}

export const Spend = ({ me }: ViewProps): JSX.Element => {
  const asked = Number(useParam("days"))
  const length = lengths.includes(asked) ? asked : 30
  const days = lastDays(length)
  const loaded = useLoad<Totals>(withQuery("spend", { since: days[0] }), { every: 5000 })
  return (
    <>
      <div class="bar">
        {lengths.map((choice) => (
          <button
            key={choice}
            type="button"
            aria-pressed={choice === length}
            onClick={() => setParam("days", `${choice}`)}
          >
            {choice} days
          </button>
        ))}
        <span class="dim">Since {days[0]}, at midnight UTC. In US dollars, at the catalogue's prices.</span>
      </div>
      <Await loaded={loaded}>
        {(totals) =>
          totals.length === 0 ? (
            <Empty title={`Nothing was spent in ${length} days`}>
              Each request to a model appears here with its cost.
            </Empty>
          ) : (
            <div class="detail">
              <div class="heading">
                <h2>{spentText(totals)}</h2>
                <span class="dim">Today: {spentText(totals.filter(({ day }) => day === days.at(-1)))}</span>
              </div>
              <p class="description">{caveatsOf(totals).join("\n")}</p>
              {sum(totals) > 0 && <Chart totals={totals} days={days} />}
              <Table totals={totals} by="model" />
              {me.team && <Table totals={totals} by="principal" />}
              <Table totals={totals} by="day" />
            </div>
          )
        }
      </Await>
    </>
  )
}
