// Installs the locked dependencies with the pinned pnpm, and only when they are missing or out of date.
import { existsSync, readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { manifest, root, run } from "./workspace.mjs"

const pnpm = (...args) =>
  run("npm", ["exec", "--yes", `--package=${manifest.packageManager}`, "--", "pnpm", ...args], {
    shell: process.platform === "win32"
  })

const isInstalled = () => {
  const installed = join(root, "node_modules/.pnpm/lock.yaml")
  const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n")
  return existsSync(installed) && read(installed) === read(join(root, "pnpm-lock.yaml"))
}

/** Opening a database also catches a binding that was built for another version of Node. */
const sqliteWorks = () => {
  try {
    const Database = createRequire(import.meta.url)("better-sqlite3")
    new Database(":memory:").close()
    return true
  } catch {
    return false
  }
}

export const installPackages = () => {
  if (!isInstalled()) pnpm("install", "--frozen-lockfile", "--ignore-scripts", "--config.confirmModulesPurge=false")
}

export const installSqlite = () => {
  if (sqliteWorks()) return
  console.error("Installing SQLite's native binding. Where it has to be compiled, this takes about two minutes.")
  pnpm("rebuild", "better-sqlite3")
}
