// Emits the Layers and their types into dist/lib.
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { filesUnder, root, run } from "./workspace.mjs"

/**
 * The workspace's packages do not exist where `signalbox` is installed, so `@signalbox/core/Handler` becomes
 * `#core/Handler`, which the root's `imports` map. In a declaration an unresolved import would silently be `any`.
 */
const toSubpathImports = (code) =>
  code.replace(
    /(\bfrom\s*|\bimport\s*\(?\s*)(["'])@signalbox\/([a-z]+)(\/[^"']+)?\2/g,
    (_, keyword, quote, name, module = "/index") => `${keyword}${quote}#${name}${module}${quote}`
  )

export const buildLibrary = () => {
  rmSync(join(root, "dist/lib"), { recursive: true, force: true })
  run(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.build.json"])
  for (const file of filesUnder("dist/lib")) {
    const path = join(root, file)
    writeFileSync(path, toSubpathImports(readFileSync(path, "utf8")))
  }
}
