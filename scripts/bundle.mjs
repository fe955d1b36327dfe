// Bundles the command and the examples. tsconfig.json's paths lead `signalbox/*` to the sources.
import { createHash } from "node:crypto"
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs"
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

/**
 * Effect reads a stack trace as it loads, to learn whether the engine keeps the frame of a tail call. V8 does, and to
 * write the first trace it has to find every line of the bundle.
 */
const withoutStackProbe = {
  name: "without-stack-probe",
  setup: (plugin) =>
    plugin.onLoad({ filter: /[\\/]effect[\\/]dist[\\/]esm[\\/]Utils\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/(?<=const isNotOptimizedAway = ).*/, "true;")
    }))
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

/** The driver's JavaScript is a dozen files for Node to find and compile. Only its binding has to stay outside. */
const sqliteDriverInside = {
  name: "sqlite-driver-inside",
  setup: (plugin) => {
    const driver = createRequire(import.meta.url).resolve("better-sqlite3")
    plugin.onResolve({ filter: /^better-sqlite3$/ }, () => ({ path: driver }))
    plugin.onResolve({ filter: /^bindings$/ }, ({ path }) => ({ path, namespace: "binding" }))
    plugin.onResolve({ filter: /./, namespace: "binding" }, ({ path }) => ({ path, external: true }))
    plugin.onLoad({ filter: /./, namespace: "binding" }, () => ({
      contents: 'module.exports = () => require("better-sqlite3/build/Release/better_sqlite3.node")'
    }))
  }
}

const asScript = { ...shared, format: "cjs", supported: { "dynamic-import": false }, metafile: true }

/**
 * Writes a script for the launcher to run from V8's cache, and gives what was built. It is ASCII, since one character
 * beyond Latin-1 doubles the memory that V8 keeps a source in. esbuild leaves such characters only in patterns.
 */
const bundleForLauncher = async (entry, outfile, plugins = []) => {
  const built = await build({
    ...asScript,
    entryPoints: [entry],
    outfile,
    banner: { js: '(function(module,require,__moduleUrl,__import){"use strict";' },
    footer: { js: "})" },
    define: { "import.meta.url": "__moduleUrl" },
    plugins
  })
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`
  const text = readFileSync(join(root, outfile), "utf8")
    .replace(/[\u0080-\uffff]/g, escaped)
    // Each module is an object with its path as the one key, and so many shapes of object take V8 long to make.
    .replace(/\b(__esm|__commonJS)\(\{"[^"]+"\(/g, "$1({load(")
  writeFileSync(join(root, outfile), text)
  return { ...built, text }
}

const refuseEffect = ({ metafile }) => {
  const [{ entryPoint, inputs }] = Object.values(metafile.outputs)
  const hasEffect = Object.keys(inputs).some((path) => path.includes("node_modules/effect/"))
  if (hasEffect) throw new Error(`${entryPoint} must not load Effect, which takes longer than all that it does.`)
}

/** The command is packages/cli/src/launcher.ts and the scripts that it runs. In those, a module runs when first imported. */
export const bundleCommand = async () => {
  clear("dist/bin")
  const plugins = [importThroughLauncher, withoutFastCheck, withoutStackProbe, largeLibrariesApart, sqliteDriverInside]
  const main = await bundleForLauncher("packages/cli/src/main.ts", "dist/bin/main.cjs", plugins)
  const headStart = await bundleForLauncher("packages/runtime/src/HeadStart.ts", "dist/bin/head-start.cjs")
  const hook = await build({
    ...asScript,
    entryPoints: ["packages/cli/src/hook/main.ts"],
    outfile: "dist/bin/hook.cjs"
  })
  for (const small of [headStart, hook]) refuseEffect(small)
  const hash = createHash("sha256").update(main.text).update(headStart.text).digest("hex").slice(0, 16)
  await build({
    ...shared,
    entryPoints: ["packages/cli/src/launcher.ts"],
    outfile: manifest.bin.signalbox,
    format: "cjs",
    external: ["./hook.cjs"],
    define: { BUNDLE_HASH: JSON.stringify(hash) }
  })
  writeFileSync(join(root, "dist/bin/package.json"), '{ "type": "commonjs" }\n')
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
