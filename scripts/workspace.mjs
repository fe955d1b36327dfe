// What the other scripts need to know about the checkout.
import { spawnSync } from "node:child_process"
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

export const root = fileURLToPath(new URL("..", import.meta.url))

export const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"))

export const manifest = readJson("package.json")

export const packages = readdirSync(join(root, "packages")).filter((name) =>
  existsSync(join(root, "packages", name, "package.json"))
)

/** Every file under a folder of the checkout, as paths from the root, leaving out what is installed or built. */
export const filesUnder = (folder) => {
  if (!existsSync(join(root, folder))) return []
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === "node_modules" || entry.name === "dist") return []
    const path = `${folder}/${entry.name}`
    return entry.isDirectory() ? filesUnder(path) : [path]
  })
}

/** Runs a program in the root. Its output goes to stderr, so that stdout stays free for the caller. */
export const run = (command, args, options = {}) => {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], ...options })
  if (status !== 0) throw new Error(`${[command, ...args].join(" ")} failed: ${error?.message ?? `exit ${status}`}`)
}
