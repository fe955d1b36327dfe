// Bundles the command and the examples. tsconfig.json's paths lead `signalbox/*` to the sources.
import { chmodSync, rmSync } from "node:fs"
import { join } from "node:path"
import { build } from "esbuild"
import { filesUnder, manifest, root } from "./workspace.mjs"

const bundle = (outdir, entryPoints) => {
  rmSync(join(root, outdir), { recursive: true, force: true })
  return build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    // jsonc-parser's `main` is a UMD file whose requires cannot be followed.
    mainFields: ["module", "main"],
    external: ["better-sqlite3", "pg-native", "bufferutil", "utf-8-validate", "@parcel/watcher"],
    // CommonJS dependencies, such as ws, require Node's own modules.
    banner: {
      js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);'
    },
    minifySyntax: true,
    minifyWhitespace: true,
    logLevel: "warning"
  })
}

export const bundleCommand = async () => {
  await bundle("dist/bin", { signalbox: "packages/cli/src/main.ts" })
  chmodSync(join(root, manifest.bin.signalbox), 0o755)
}

export const bundleExamples = async () => {
  const examples = filesUnder("examples").filter((path) => /^examples\/[^/]+(?<!\.test)\.ts$/.test(path))
  if (examples.length > 0) await bundle("examples/dist", examples)
}
