/** What the generated pages are made of. */

/** Generated files: their text, by their path from the root. */
export type Files = Readonly<Record<string, string>>

export const code = (text: string): string => `\`${text}\``

export const fenced = (language: string, lines: ReadonlyArray<string>): string =>
  [`\`\`\`${language}`, ...lines, "```"].join("\n")

/** A description was written for a terminal or an editor, so outside its code spans nothing in it is markup. */
export const prose = (text = ""): string =>
  text.replace(/`[^`]*`|[*<$]|(?<![a-z\d])_|_(?![a-z\d])/gi, (found) => (found.length > 1 ? found : `\\${found}`))

export const sentence = (text = ""): string => prose(text).replace(/(?<=[^.:])$/, ".")

const row = (cells: ReadonlyArray<string>): string =>
  `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |`

/** Nothing, when there are no rows. */
export const table = (head: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>): string =>
  rows.length === 0 ? "" : [row(head), `|${"---|".repeat(head.length)}`, ...rows.map(row)].join("\n")

/** The first line of every generated page. */
export const MARKER = "<!-- Written by `npm run generate`. Change the source, not this file. -->"

export const page = (title: string, blocks: ReadonlyArray<string>): string =>
  `${[MARKER, `# ${title}`, ...blocks].filter(Boolean).join("\n\n")}\n`

export const json = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`
