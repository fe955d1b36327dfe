// Bundles the command and the examples. tsconfig.json's paths lead `signalbox/*` to the sources.
import { createHash } from "node:crypto"
import { chmodSync, readFileSync, rmSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { build } from "esbuild"
import { filesUnder, manifest, root } from "./workspace.mjs"

const shared = {
  absWorkingDir: root,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  // jsonc-parser's `main` is a UMD file whose requires cannot be followed.
  mainFields: ["module", "main"],
  external: ["better-sqlite3", "pg-native", "bufferutil", "utf-8-validate", "@parcel/watcher"],
  minifySyntax: true,
  minifyWhitespace: true,
  logLevel: "warning"
}

const clear = (folder) => rmSync(join(root, folder), { recursive: true, force: true })

/** A cached script cannot `import()` for itself, so a user's module is loaded by a function that the launcher passes. */
const importThroughLauncher = {
  name: "import-through-launcher",
  setup: (plugin) =>
    plugin.onLoad({ filter: /[\\/]packages[\\/]\w+[\\/]src[\\/].*\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replace(/(?<![.\w])import\((?!\s*")/g, "__import(")
    }))
}

/** effect/Schema imports a property-testing library that takes long to load and that the command never calls. */
const withoutFastCheck = {
  name: "without-fast-check",
  setup: (plugin) =>
    plugin.onLoad({ filter: /[\\/]effect[\\/]dist[\\/]esm[\\/]FastCheck\.js$/ }, () => ({ contents: "" }))
}

/** The functions that we use of libraries which only a file that is not UTF-8 needs. The first call loads them. */
const ON_FIRST_CALL = { jschardet: ["detect"], "iconv-lite": ["decode", "encode", "getDecoder"] }

/** Large libraries that a start does not need get files of their own, so that V8 need not even skim them. */
const largeLibrariesApart = {
  name: "large-libraries-apart",
  setup: (plugin) => {
    const files = new Map()
    plugin.onResolve({ filter: /^(undici|google-auth-library|pg|socks-proxy-agent)$/ }, ({ path, importer }) => {
      files.set(path, createRequire(importer).resolve(path))
      return { path: `./vendor/${path}.cjs`, external: true }
    })
    plugin.onResolve({ filter: /^(jschardet|iconv-lite)$/ }, ({ path, importer }) => {
      if (importer.includes("node_modules")) return undefined
      files.set(path, createRequire(importer).resolve(path))
      return { path, namespace: "on-first-call" }
    })
    plugin.onResolve({ filter: /./, namespace: "on-first-call" }, ({ path }) => ({ path, external: true }))
    plugin.onLoad({ filter: /./, namespace: "on-first-call" }, ({ path }) => ({
      contents: ON_FIRST_CALL[path]
        .map((name) => `export const ${name} = (...args) => require("./vendor/${path}.cjs").${name}(...args)`)
        .join("\n")
    }))
    plugin.onEnd(async () => {
      const entryPoints = Object.fromEntries(files)
      await build({ ...shared, entryPoints, outdir: "dist/bin/vendor", format: "cjs", outExtension: { ".js": ".cjs" } })
    })
  }
}

/** The command is one script, in which a module runs when it is first imported, and packages/cli/src/launcher.ts. */
export const bundleCommand = async () => {
  const outfile = "dist/bin/main.cjs"
  clear("dist/bin")
  await build({
    ...shared,
    entryPoints: ["packages/cli/src/main.ts"],
    outfile,
    format: "cjs",
    banner: { js: '(function(require,__moduleUrl,__import){"use strict";' },
    footer: { js: "})" },
    define: { "import.meta.url": "__moduleUrl" },
    supported: { "dynamic-import": false },
    plugins: [importThroughLauncher, withoutFastCheck, largeLibrariesApart]
  })
  await build({
    ...shared,
    entryPoints: ["packages/cli/src/hook/main.ts"],
    outfile: "dist/bin/hook.cjs",
    format: "cjs",
    supported: { "dynamic-import": false }
  })
  const hash = createHash("sha256")
    .update(readFileSync(join(root, outfile)))
    .digest("hex")
    .slice(0, 16)
  await build({
    ...shared,
    entryPoints: ["packages/cli/src/launcher.ts"],
    outfile: manifest.bin.signalbox,
    define: { BUNDLE_HASH: JSON.stringify(hash) }
  })
  chmodSync(join(root, manifest.bin.signalbox), 0o755)
}

/** Programs that use the library, as a user's would. */
export const bundlePrograms = async (entryPoints, outdir) => {
  clear(outdir)
  await build({
    ...shared,
    entryPoints,
    outdir,
    chunkNames: "chunks/[name]-[hash]",
    splitting: true,
    // CommonJS dependencies, such as ws, require Node's own modules.
    banner: {
      js: 'import{createRequire as __requireFrom}from"node:module";const require=__requireFrom(import.meta.url);'
    }
  })
}

export const bundleExamples = () =>
  bundlePrograms(
    filesUnder("examples").filter((path) => /^examples\/[^/]+(?<!\.test)\.ts$/.test(path)),
    "examples/dist"
  )
