// Checks that imports run one way, and that an installed package will find everything it imports.
import { readFileSync } from "node:fs"
import { isBuiltin } from "node:module"
import { join, posix } from "node:path"
import { fileURLToPath } from "node:url"
import { filesUnder, manifest, packages, root } from "./workspace.mjs"

const base = ["protocol", "core"]

const mayImport = {
  protocol: [],
  core: ["protocol"],
  node: base,
  models: base,
  gateway: [...base, "node"],
  store: [...base, "models"],
  testing: [...base, "models"],
  console: [...base, "models", "store"],
  cli: packages
}

const barrels = ["effect", "@effect/cli", "@effect/platform", "@effect/platform-node", "@effect/sql"]
const installed = { ...manifest.dependencies, ...manifest.peerDependencies }

const IMPORT = /^(?:import|export)\s+(type\s)?(?:[^"=()]*?\sfrom\s+)?"([^"]+)"|\bimport\(\s*"([^"]+)"/gm

const packageOf = (specifier) => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/")

const sourceFault = (file, specifier, typeOnly) => {
  const [, owner] = file.split("/")
  if (specifier.startsWith(".")) {
    return (
      !posix.join(file, "..", specifier).startsWith(`packages/${owner}/`) && "leaves its package by a relative path"
    )
  }
  const [, sibling] = /^@signalbox\/([^/]+)/.exec(specifier) ?? []
  if (sibling !== undefined) return !mayImport[owner]?.includes(sibling) && `${owner} may not use ${sibling}`
  const needsNode = isBuiltin(specifier) || specifier.startsWith("@effect/platform-node")
  if (needsNode && base.includes(owner)) return `${owner} must run without Node`
  if (isBuiltin(specifier)) return false
  if (barrels.includes(specifier) && !typeOnly) return "is a barrel, which slows start-up; import the module itself"
  // Types leave no trace at run time, and the console's page is bundled with its libraries.
  const bundled = (typeOnly || owner === "console") && packageOf(specifier) in manifest.devDependencies
  return !(bundled || packageOf(specifier) in installed) && "is not among the root package's dependencies"
}

const exampleFault = (_, specifier) =>
  (specifier.startsWith("@signalbox/") || specifier.startsWith("../")) && "examples use the public signalbox/* only"

/** What is wrong with the imports of a file, given its path from the root and its text. */
export const faultsIn = (file, text) =>
  [...text.matchAll(IMPORT)].flatMap(([, typeOnly, imported, loaded]) => {
    const specifier = imported ?? loaded
    const fault = (file.startsWith("examples/") ? exampleFault : sourceFault)(file, specifier, typeOnly !== undefined)
    return fault ? [`${file}: "${specifier}": ${fault}`] : []
  })

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = [...packages.map((name) => `packages/${name}/src`), "examples"]
    .flatMap(filesUnder)
    .filter((file) => /\.tsx?$/.test(file))
  const faults = files.flatMap((file) => faultsIn(file, readFileSync(join(root, file), "utf8")))
  if (JSON.stringify(manifest).includes("workspace:"))
    faults.push("package.json: a workspace: entry breaks installs from git")
  console.log(faults.length > 0 ? faults.join("\n") : `The imports of ${files.length} files are in order.`)
  process.exitCode = faults.length > 0 ? 1 : 0
}
