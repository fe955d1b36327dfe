/** A Jupyter notebook as its cells: what was written, and what it printed. */
import { stripVTControlCharacters } from "node:util"
import { type JsonObject, objectOrEmpty, objectsIn } from "@signalbox/shared/Json"
import { counted, startOf } from "@signalbox/shared/Wording"
import { oneLine } from "../text.js"

/** Characters kept of one output. Its end is kept too, because that is where an error stands. */
const OUTPUT_LENGTH = 4_000

/** Richest first. A table or a figure also has a plain form. */
const READABLE = ["text/markdown", "text/plain", "text/latex", "text/html"]

export const hasNotebookName = (path: string): boolean => /\.ipynb$/i.test(path)

/** The format allows a string, or a list of its lines. */
const joined = (text: unknown, separator = ""): string =>
  [text]
    .flat()
    .filter((part) => typeof part === "string")
    .join(separator)

const withoutImages = (text: string): string =>
  text.replace(/(data:[\w/+.-]{1,80};base64,)[A-Za-z0-9+/=]{100}[A-Za-z0-9+/=]*/g, "$1[left out]")

/** Cuts between words, so that no part of a key is left that would not be recognised as one. */
const shortened = (text: string): string => {
  if (text.length <= OUTPUT_LENGTH || text.includes("PRIVATE KEY")) return text
  const start = startOf(text, OUTPUT_LENGTH / 2).replace(/[\w-]+$/, "")
  const end = text.slice(-OUTPUT_LENGTH / 2).replace(/^[\w\udc00-\udfff-]+/, "")
  return `${start}\n[${counted(text.length - start.length - end.length, "character")} left out]\n${end}`
}

const printed = (output: JsonObject): string => {
  if (output.ename !== undefined) {
    return joined(output.traceback, "\n") || joined([output.ename, output.evalue], ": ")
  }
  const data = objectOrEmpty(output.data)
  const readable = READABLE.find((type) => type in data)
  const pictures = Object.keys(data).filter((type) => type.startsWith("image/") || readable === undefined)
  const text = joined(readable === undefined ? output.text : data[readable])
  return [text, ...pictures.map((type) => `[${type} left out]`)].filter(Boolean).join("\n")
}

/** A progress bar redraws its line after a carriage return. */
const asDisplayed = (text: string): string =>
  stripVTControlCharacters(text)
    .split(/\r?\n/)
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd()

const cellText = (cell: JsonObject, index: number): string => {
  const count = typeof cell.execution_count === "number" ? `, In [${cell.execution_count}]` : ""
  const output = objectsIn(cell.outputs).map((one) => asDisplayed(printed(one)))
  return [
    `# %% Cell ${index + 1}: ${oneLine(joined(cell.cell_type))}${count}`,
    withoutImages(joined(cell.source ?? cell.input)).trimEnd(),
    ...(output.length === 0 ? [] : ["# Output:", shortened(withoutImages(output.join("\n")))])
  ].join("\n")
}

/** Python writes NaN and Infinity into the data of a plot. Each value has its own line, and no string ends in one. */
const parsed = (json: string): unknown => {
  try {
    return JSON.parse(json.replace(/(NaN|-?Infinity)(?=,?\r?\n)/g, "null"))
  } catch {
    return undefined
  }
}

export const read = (json: string): { readonly text: string; readonly note: string } => {
  const notebook = objectOrEmpty(parsed(json))
  // Format 3 keeps its cells in worksheets.
  const sheets = Array.isArray(notebook.cells) ? [notebook] : objectsIn(notebook.worksheets)
  if (sheets.length === 0) {
    const text = withoutImages(json).replace(/"[A-Za-z0-9+/]{500}[A-Za-z0-9+/=]*/g, '"[left out]')
    return { text, note: "not a valid notebook, so read as text without its images" }
  }
  const cells = sheets.flatMap((sheet) => objectsIn(sheet.cells)).map(cellText)
  return { text: `${cells.join("\n\n")}\n`, note: "a notebook, so read as cells without their images" }
}
