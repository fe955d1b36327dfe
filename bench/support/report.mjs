// A result is { title, rows }, and a row is { name, value, unit } with, optionally, a goal and details.

export const atMost = (name, value, unit, goal) => ({ name, value, unit, goal: `${goal} or less`, met: value <= goal })

export const atLeast = (name, value, unit, goal) => ({ name, value, unit, goal: `${goal} or more`, met: value >= goal })

export const costRow = (name, { cpu, perSecond, p50, p99 }) => ({
  name,
  value: cpu,
  unit: "µs",
  details: `${perSecond.toFixed(0)} calls/s, p50 ${p50.toFixed(2)} ms, p99 ${p99.toFixed(2)} ms`
})

const formatRow = ({ name, value, unit, goal, met, details = "" }) => {
  const verdict = goal === undefined ? details : `goal ${goal}: ${met ? "met" : "MISSED"}`
  return `  ${name.padEnd(52)}${value.toFixed(Math.abs(value) < 20 ? 2 : 0).padStart(8)} ${unit.padEnd(6)}${verdict}`.trimEnd()
}

export const format = ({ title, rows }) => [title, ...rows.map(formatRow)].join("\n")
