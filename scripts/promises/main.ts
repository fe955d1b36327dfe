/** Fails if the build breaks what a release in test/releases promised. With --record, first adds this version there. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { version } from "@signalbox/shared/version"
import { root } from "../../test/support/sandbox.js"
import { json } from "../generate/markdown.js"
import { currentSurface } from "./current.js"
import { declarations } from "./declarations.js"
import { brokenExports } from "./library.js"
import { brokenSurface } from "./surface.js"

const releases = join(root, "test/releases")
const surface = await currentSurface()

if (process.argv.includes("--record")) {
  const folder = join(releases, version)
  if (existsSync(folder)) {
    console.error(`test/releases/${version} exists, and a release never changes. Raise the version first.`)
    process.exit(1)
  }
  const library = await declarations(root)
  mkdirSync(folder)
  writeFileSync(join(folder, "library.d.ts"), library)
  writeFileSync(join(folder, "surface.json"), json(surface))
  console.log(`Wrote test/releases/${version}`)
}

for (const release of readdirSync(releases).filter((name) => /^\d/.test(name))) {
  const broken = [
    ...(await brokenExports(join(releases, release, "library.d.ts"), root)),
    ...brokenSurface(JSON.parse(readFileSync(join(releases, release, "surface.json"), "utf8")), surface)
  ]
  if (broken.length === 0) {
    console.log(`The build keeps what ${release} promised.`)
    continue
  }
  console.error(`The build breaks what ${release} promised. See "Promises" in docs/contributing.md.\n`)
  for (const one of broken) console.error(`- ${one}`)
  process.exitCode = 1
}
