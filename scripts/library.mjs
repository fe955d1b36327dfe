// Emits the Layers and their types into dist/lib.
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { buildSync } from "esbuild"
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

/** As a dependency, @effect/opentelemetry would make npm install its peers: 29 MB that its OTLP modules never load. */
const inlineOtlp = () => {
  const file = join(root, "dist/lib/telemetry/src/internal/otlp.js")
  const licence = readFileSync(join(root, "node_modules/@effect/opentelemetry/LICENSE"), "utf8")
  buildSync({
    entryPoints: [file],
    outfile: file,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    external: ["effect", "@effect/platform", "#*"],
    banner: { js: `/*! Holds parts of @effect/opentelemetry.\n\n${licence}*/` }
  })
}

export const buildLibrary = () => {
  rmSync(join(root, "dist/lib"), { recursive: true, force: true })
  run(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.build.json"])
  for (const file of filesUnder("dist/lib")) {
    const path = join(root, file)
    writeFileSync(path, toSubpathImports(readFileSync(path, "utf8")))
  }
  inlineOtlp()
}
