/** The examples in doc comments, read from the published declarations. */
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { root } from "../../test/support/sandbox.js"

/** It lies in the package, so that `signalbox/*` is found through `exports`, as it is for users. */
const folder = join(root, ".cache/doc-examples")

const COMMENT = /\/\*\*[\s\S]*?\*\//g

const partsOf = (comment: string): ReadonlyArray<string> =>
  comment
    .slice("/**".length, -"*/".length)
    .replace(/^ *\* ?/gm, "")
    .split(/^ ?@example\b/m)

/** Writes each example as a module, named after the file that it is from, and gives the modules' paths. */
export const extract = (built: string): ReadonlyArray<string> => {
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  const declarations = readdirSync(built, { recursive: true, encoding: "utf8" }).filter((path) => /\.d\.ts$/.test(path))
  return declarations.flatMap((path) => {
    const comments = readFileSync(join(built, path), "utf8").match(COMMENT) ?? []
    return comments
      .flatMap((comment) => partsOf(comment).slice(1))
      .map((code, index) => {
        const file = join(folder, `${path.replace(/\.d\.ts$/, "").replace(/[\\/]/g, "-")}-${index + 1}.ts`)
        writeFileSync(file, `${code}\nexport {}\n`)
        return file
      })
  })
}

/** What the doc comment of `name`, such as `Tool.make`, lacks. `leading` is the text before its declaration. */
export const lackOf = (name: string, leading: string): string | undefined => {
  const [description = "", ...examples] = partsOf(leading.match(COMMENT)?.at(-1) ?? "")
  if (description.trim() === "") return `${name} has no doc comment`
  const use = new RegExp(`\\b${name.replace(".", "\\.")}\\b`)
  return examples.some((code) => use.test(code)) ? undefined : `${name} has no @example that uses it`
}
