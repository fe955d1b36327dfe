/** Writes the generated files or, with --check, shows how the committed ones differ from them. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join, relative } from "node:path"
import { createTwoFilesPatch } from "diff"
import { root } from "../../test/support/sandbox.js"
import { commands } from "./commands.js"
import { config } from "./config.js"
import { consoleRoutes } from "./console.js"
import { library } from "./library.js"
import { type Files, MARKER } from "./markdown.js"
import { builtInAdapters, models } from "./models.js"
import { tools } from "./tools.js"

/** Everything in api/ is generated. In docs/reference/, only the pages that start with the marker are. */
const folders = ["api", "docs/reference"]

const ADVICE = `If you meant these changes, run 'npm run generate' and commit what it writes.

Under api/, a line that is added is a new promise: move an export that users do not need under internal/.
A line that is removed or changed is a break if code, a config or a command line that worked could now fail:
a name that is gone, an input that is narrower or newly required, a result that is wider, or a new member
of a service that users implement. See "Promises" in docs/contributing.md.`

const generate = async (): Promise<Files> => {
  const adapters = await builtInAdapters()
  return {
    ...(await library()),
    ...config(),
    ...consoleRoutes(),
    ...models(adapters),
    ...(await commands()),
    ...(await tools(adapters))
  }
}

const committed = (): Files =>
  Object.fromEntries(
    folders
      .map((folder) => join(root, folder))
      .filter(existsSync)
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((file) => ({
        path: relative(root, file).replaceAll("\\", "/"),
        text: readFileSync(file, "utf8").replaceAll("\r\n", "\n")
      }))
      .filter(({ path, text }) => path.startsWith("api/") || text.startsWith(MARKER))
      .map(({ path, text }) => [path, text])
  )

const write = (path: string, text: string | undefined): void => {
  const file = join(root, path)
  mkdirSync(dirname(file), { recursive: true })
  if (text === undefined) rmSync(file)
  else writeFileSync(file, text)
  console.log(`${text === undefined ? "Removed" : "Wrote"} ${path}`)
}

const [before, after] = [committed(), await generate()]
const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path])

if (changed.length === 0) console.log(`${folders.join(" and ")} match the build.`)
else if (!process.argv.includes("--check")) for (const path of changed) write(path, after[path])
else {
  for (const path of changed) {
    console.error(createTwoFilesPatch(path, path, before[path] ?? "", after[path] ?? "", "committed", "built"))
  }
  console.error(`These differ from the build: ${changed.join(", ")}.\n\n${ADVICE}`)
  process.exitCode = 1
}
