/** Ways to have no rules in force without meaning to. Both are valid, so they are only warned of. */
import { existsSync, realpathSync } from "node:fs"

export interface Oversight {
  readonly message: string
  readonly fix: string
}

/** As after a save that failed. */
export const empty = (file: string): Oversight => ({
  message: `${file} is empty, so no rules apply.`,
  fix: "Restore it, or write {} if that is meant."
})

/** A `config.jsonc` beside the default file, unless that is a link to it. */
export const ignoredBeside = (file: string): ReadonlyArray<Oversight> => {
  const other = `${file}c`
  if (!existsSync(other) || (existsSync(file) && realpathSync(file) === realpathSync(other))) return []
  return [{ message: `${other} is ignored.`, fix: "Put its contents in config.json, which may have comments too." }]
}
