// Runs a TypeScript script that imports the packages' sources or test/support, which Node 20 cannot do by itself.
//   node scripts/run.mjs SCRIPT [ARGS...]
import { basename, join } from "node:path"
import { pathToFileURL } from "node:url"
import { build } from "esbuild"
import { root } from "./workspace.mjs"

const [, , script] = process.argv
// As deep as test/support, which finds the root from its own URL.
const outfile = join(root, ".cache/scripts", `${basename(script, ".ts")}.mjs`)
await build({
  absWorkingDir: root,
  entryPoints: [script],
  outfile,
  bundle: true,
  packages: "external",
  format: "esm",
  platform: "node",
  logLevel: "warning"
})
await import(pathToFileURL(outfile).href)
