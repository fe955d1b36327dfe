// Installs and builds what is missing.
//   --programs  leaves out the library, which running and testing the command do not need
//   --package   leaves out SQLite's binding, which packing does not need
import { installPackages, installSqlite } from "./install.mjs"

const has = (flag) => process.argv.includes(flag)

try {
  // As the `prepare` step of a `pnpm install`, the packages are already in place.
  const withinPnpm = has("--package") && process.env.npm_config_user_agent?.startsWith("pnpm/")
  if (!withinPnpm) installPackages()
  if (!has("--package")) installSqlite()
  const { buildAll, buildPrograms } = await import("./build.mjs")
  await (has("--programs") ? buildPrograms() : buildAll())
} catch (error) {
  console.error(`Setup failed. ${error.message}`)
  process.exit(1)
}
