/** Counters and histograms in Prometheus's text format, with a cap on how many series each may have. */
export type Labels = Readonly<Record<string, string | undefined>>

export type Sample = readonly [labels: Labels, value: number]

export const maxSeries = 2000

/** Where a metric counts what no longer fits. */
const overflow = 'overflow="true"'

const escaped = (value: string): string =>
  value.slice(0, 128).replace(/[\\"\n]/g, (character) => (character === "\n" ? "\\n" : `\\${character}`))

const textOf = (labels: Labels): string => {
  let text = ""
  for (const name in labels) {
    const value = labels[name]
    if (value !== undefined) text += `,${name}="${escaped(value)}"`
  }
  return text.slice(1)
}

const line = (name: string, labels: ReadonlyArray<string>, value: number): string => {
  const text = labels.filter((part) => part !== "").join(",")
  return text === "" ? `${name} ${value}\n` : `${name}{${text}} ${value}\n`
}

const heading = (name: string, type: string, help: string): string => `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n`

/** A metric that is read when it is asked for. */
export const reading = (name: string, help: string, samples: number | ReadonlyArray<Sample>): string =>
  heading(name, name.endsWith("_total") ? "counter" : "gauge", help) +
  (typeof samples === "number"
    ? line(name, [], samples)
    : samples.map(([labels, value]) => line(name, [textOf(labels)], value)).join(""))

const keyIn = (series: ReadonlyMap<string, unknown>, labels: Labels): string => {
  const key = textOf(labels)
  return series.size < maxSeries || series.has(key) ? key : overflow
}

export class Counter {
  private readonly series = new Map<string, number>()

  constructor(
    private readonly name: string,
    private readonly help: string
  ) {}

  add(labels: Labels, amount = 1): void {
    const key = keyIn(this.series, labels)
    this.series.set(key, (this.series.get(key) ?? 0) + amount)
  }

  toString(): string {
    const lines = Array.from(this.series, ([labels, value]) => line(this.name, [labels], value))
    return heading(this.name, "counter", this.help) + lines.join("")
  }
}

export class Histogram {
  private readonly series = new Map<string, { readonly counts: Array<number>; sum: number }>()

  constructor(
    private readonly name: string,
    private readonly help: string,
    private readonly bounds: ReadonlyArray<number>
  ) {}

  observe(labels: Labels, value: number): void {
    const key = keyIn(this.series, labels)
    const series = this.series.get(key) ?? { counts: [], sum: 0 }
    const fitting = this.bounds.findIndex((bound) => value <= bound)
    const bucket = fitting < 0 ? this.bounds.length : fitting
    series.counts[bucket] = (series.counts[bucket] ?? 0) + 1
    series.sum += value
    this.series.set(key, series)
  }

  toString(): string {
    const { name } = this
    let text = heading(name, "histogram", this.help)
    for (const [labels, { counts, sum }] of this.series) {
      let total = 0
      for (const [bucket, bound] of [...this.bounds, "+Inf"].entries()) {
        total += counts[bucket] ?? 0
        text += line(`${name}_bucket`, [labels, `le="${bound}"`], total)
      }
      text += line(`${name}_sum`, [labels], sum) + line(`${name}_count`, [labels], total)
    }
    return text
  }
}
