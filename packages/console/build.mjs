// Bundles the page, with its libraries, into dist/console. The command reads those files when a browser asks for them.
import { rmSync } from "node:fs"
import { join } from "node:path"
import { build } from "esbuild"

export default async ({ root, dist }) => {
  const outdir = join(dist, "console")
  rmSync(outdir, { recursive: true, force: true })
  await build({
    absWorkingDir: join(root, "packages/console/src/page"),
    entryPoints: { app: "main.tsx", style: "styles/index.css", index: "index.html", icon: "icon.svg" },
    loader: { ".html": "copy", ".svg": "copy" },
    outdir,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    logLevel: "warning"
  })
}
