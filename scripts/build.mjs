// Builds what is out of date. Run directly, it builds the command and the examples, which takes a second or two.
import { createHash } from "node:crypto"
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import { bundleCommand, bundleExamples } from "./bundle.mjs"
import { buildLibrary } from "./library.mjs"
import { filesUnder, packages, root } from "./workspace.mjs"

const fingerprint = () => {
  const sources = ["packages", "examples", "scripts"].flatMap(filesUnder).filter((path) => !path.includes("/test/"))
  const hash = createHash("sha256")
  for (const path of [...sources, "package.json", "pnpm-lock.yaml", "tsconfig.json", "tsconfig.build.json"]) {
    hash.update(path).update(readFileSync(join(root, path)))
  }
  return hash.digest("hex")
}

const whenStale = async (name, outputs, build) => {
  const stamp = join(root, "dist/.stamps", name)
  const current = fingerprint()
  const built = [stamp, ...outputs.map((path) => join(root, path))].every(existsSync)
  if (built && readFileSync(stamp, "utf8") === current) return
  rmSync(stamp, { force: true })
  await build()
  mkdirSync(join(stamp, ".."), { recursive: true })
  // Taken again because a package's hook may write sources.
  writeFileSync(stamp, fingerprint())
}

/** A package's `build.mjs` exports a default function, which runs before anything is bundled. */
const runHooks = async () => {
  for (const name of packages) {
    const hook = join(root, "packages", name, "build.mjs")
    if (existsSync(hook)) await (await import(pathToFileURL(hook).href)).default({ root, dist: join(root, "dist") })
  }
}

export const buildPrograms = () =>
  whenStale("programs", ["dist/bin", "dist/console", "examples/dist"], async () => {
    await runHooks()
    await Promise.all([bundleCommand(), bundleExamples()])
  })

export const buildAll = async () => {
  await buildPrograms()
  await whenStale("library", ["dist/lib"], buildLibrary)
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildPrograms()
