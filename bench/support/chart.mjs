const width = 720
const labelWidth = 250
const rowHeight = 22

/** CPU time for each call, as bars on one scale. */
export const chartOf = (results) => {
  const groups = results
    .map(({ title, rows }) => ({ title, bars: rows.filter(({ unit }) => unit === "µs") }))
    .filter(({ bars }) => bars.length > 2)
  const scale = (width - labelWidth - 80) / Math.max(...groups.flatMap(({ bars }) => bars.map(({ value }) => value)))
  const shapes = []
  let y = 24
  const write = (x, words, style = "") => shapes.push(`<text x="${x}" y="${y}"${style}>${words}</text>`)
  write(12, "Server CPU time for each call. Shorter is better.", ' fill="#57606a"')
  for (const { title, bars } of groups) {
    y += rowHeight * 1.5
    write(12, title, ' font-weight="600"')
    for (const { name, value } of bars) {
      y += rowHeight
      const length = Math.round(value * scale)
      const fill = name.startsWith("Signalbox") ? "#1f6feb" : "#afb8c1"
      write(24, name)
      shapes.push(`<rect x="${labelWidth}" y="${y - 13}" width="${length}" height="16" rx="2" fill="${fill}"/>`)
      write(labelWidth + length + 6, `${value.toFixed(0)} µs`)
    }
  }
  const size = `width="${width}" height="${y + 16}"`
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13" fill="#1f2328">`,
    "<title>Server CPU time for each call</title>",
    `<rect ${size} fill="#fff"/>`,
    ...shapes,
    "</svg>\n"
  ].join("\n")
}
