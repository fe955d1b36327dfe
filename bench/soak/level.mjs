import { atMost } from "../support/report.mjs"

/**
 * How far all of the last quarter of the samples lie above all of the second. The first quarter is warm-up.
 * Noise comes out at zero or less, and steady growth at what it adds in a good quarter of the run.
 */
export const growthOf = (values) => {
  const quarter = Math.floor(values.length / 4)
  return Math.min(...values.slice(-quarter)) - Math.max(...values.slice(quarter, 2 * quarter))
}

export const levelRow = (name, values, unit, slack) => {
  const shown = (value) => Number(value.toFixed(1))
  const range = `${shown(values[Math.floor(values.length / 4)])} to ${shown(values.at(-1))}`
  return atMost(`${name} (${range}), growth`, growthOf(values), unit, slack)
}
