import type { JSX } from "preact"
import { useState } from "preact/hooks"
import type { Spend as Total } from "../../api/Shapes.js"
import { withQuery } from "../lib/api.js"
import { dollars, number } from "../lib/format.js"
import { useLoad } from "../lib/useLoad.js"
import { Await, Empty } from "../parts/States.js"
import type { ViewProps } from "./View.js"

type Totals = ReadonlyArray<Total>

const colours = 7

const lastDays = (count: number): ReadonlyArray<string> =>
  Array.from({ length: count }, (_, day) =>
    new Date(Date.now() - (count - 1 - day) * 86_400_000).toISOString().slice(0, 10)
  )

const sum = (totals: Totals, field: "cost" | "requests" | "inputTokens" | "outputTokens" = "cost") =>
  totals.reduce((all, total) => all + total[field], 0)

/** The dearest first. */
const grouped = (totals: Totals, by: "model" | "principal") =>
  [...new Set(totals.map((total) => total[by]))]
    .map((name) => ({ name, totals: totals.filter((total) => total[by] === name) }))
    .sort((a, b) => sum(b.totals) - sum(a.totals))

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
  const labelEvery = Math.ceil(days.length / 8)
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

const Table = ({ totals, by }: { readonly totals: Totals; readonly by: "model" | "principal" }) => (
  <table class="figures">
    <thead>
      <tr>
        {[by, "requests", "tokens in", "tokens out", "cost"].map((heading) => (
          <th key={heading}>{heading}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {grouped(totals, by).map(({ name, totals: own }, rank) => (
        <tr key={name}>
          <td>
            {by === "model" && <span class={`swatch ${colourOf(rank)}`} />}
            {name}
          </td>
          <td>{number(sum(own, "requests"))}</td>
          <td>{number(sum(own, "inputTokens"))}</td>
          <td>{number(sum(own, "outputTokens"))}</td>
          <td>{dollars(sum(own))}</td>
        </tr>
      ))}
    </tbody>
  </table>
)

export const Spend = ({ me }: ViewProps): JSX.Element => {
  const [length, setLength] = useState(30)
  const days = lastDays(length)
  const loaded = useLoad<Totals>(withQuery("spend", { since: days[0] }), { every: 5000 })
  return (
    <>
      <div class="bar">
        {[7, 30, 90].map((choice) => (
          <button key={choice} type="button" aria-pressed={choice === length} onClick={() => setLength(choice)}>
            {choice} days
          </button>
        ))}
        <span class="dim">In US dollars, at the catalogue's prices. Days begin at midnight UTC.</span>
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
                <h2>{dollars(sum(totals))}</h2>
                <span class="dim">{dollars(sum(totals.filter(({ day }) => day === days.at(-1))))} today</span>
              </div>
              <Chart totals={totals} days={days} />
              <Table totals={totals} by="model" />
              {me.team && <Table totals={totals} by="principal" />}
            </div>
          )
        }
      </Await>
    </>
  )
}
