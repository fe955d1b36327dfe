// Checks that imports run one way, reach only what a package exports, and will be found in an installed package.
import { readFileSync } from "node:fs"
import { isBuiltin } from "node:module"
import { join, posix } from "node:path"
import { fileURLToPath } from "node:url"
import { filesUnder, manifest, packages, readJson, root } from "./workspace.mjs"

const manifests = Object.fromEntries(packages.map((name) => [name, readJson(`packages/${name}/package.json`)]))
const portable = ["shared", "protocol", "core"]

const barrels = ["effect", "@effect/cli", "@effect/platform", "@effect/platform-node", "@effect/sql"]
const IS_BARREL = "is a barrel, which slows start-up; import the module itself"
const installed = { ...manifest.dependencies, ...manifest.peerDependencies }

const IMPORT = /^(?:import|export)\s+(type\s)?(?:[^"=()]*?\sfrom\s+)?"([^"]+)"|\bimport\(\s*"([^"]+)"/gm

const COMMENT = /^[ \t]*(?:\/\*[\s\S]*?\*\/|\/\/.*)/gm

/** Globals need no import. Code that first asks whether one is there reaches it through `globalThis`. */
const NODE_GLOBAL = /(?<![.\w$])(?:(?:Buffer|process)(?=\.\w)|setImmediate(?=\())/g

/** The examples in doc comments import as users do. */
const importsIn = (text) =>
  [...text.replace(COMMENT, "").matchAll(IMPORT)].map(([, typeOnly, imported, loaded]) => ({
    specifier: imported ?? loaded,
    typeOnly: typeOnly !== undefined
  }))

const packageOf = (specifier) => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/")

const siblingFault = (owner, sibling, subpath) => {
  if (!manifests[owner].dependencies?.[`@signalbox/${sibling}`]) return `${owner} may not use ${sibling}`
  if (subpath === "") return IS_BARREL
  const isExported = `.${subpath}` in manifests[sibling].exports && !subpath.includes("/internal/")
  return !isExported && `is internal to ${sibling}; use a module in the exports of packages/${sibling}/package.json`
}

const sourceFault = (file, specifier, typeOnly) => {
  const [, owner] = file.split("/")
  if (specifier.startsWith(".")) {
    return (
      !posix.join(file, "..", specifier).startsWith(`packages/${owner}/`) && "leaves its package by a relative path"
    )
  }
  const [, sibling, subpath] = /^@signalbox\/([^/]+)(.*)/.exec(specifier) ?? []
  if (sibling !== undefined) return siblingFault(owner, sibling, subpath)
  const needsNode = isBuiltin(specifier) || specifier.startsWith("@effect/platform-node")
  if (needsNode && portable.includes(owner)) return `${owner} must run without Node`
  if (isBuiltin(specifier)) return false
  if (barrels.includes(specifier) && !typeOnly) return IS_BARREL
  // Types leave no trace at run time, and the console's page and the OTLP exporter are bundled with their libraries.
  const isInlined = owner === "console" || file === "packages/telemetry/src/internal/otlp.ts"
  const bundled = (typeOnly || isInlined) && packageOf(specifier) in manifest.devDependencies
  return !(bundled || packageOf(specifier) in installed) && "is not among the root package's dependencies"
}

const exampleFault = (_, specifier) =>
  (specifier.startsWith("@signalbox/") || specifier.startsWith("../")) && "examples use the public signalbox/* only"

const globalFaults = (file, text) => {
  const [, owner] = file.split("/")
  const used = portable.includes(owner) ? text.replace(COMMENT, "").match(NODE_GLOBAL) : undefined
  return [...new Set(used)].map((name) => `${file}: ${name}: ${owner} must run without Node`)
}

/** What is wrong with the imports of a file, given its path from the root and its text. */
export const faultsIn = (file, text) => [
  ...importsIn(text).flatMap(({ specifier, typeOnly }) => {
    const fault = (file.startsWith("examples/") ? exampleFault : sourceFault)(file, specifier, typeOnly)
    return fault ? [`${file}: "${specifier}": ${fault}`] : []
  }),
  ...globalFaults(file, text)
]

/** The circles in a Map from each node to those that it leads to. */
const circlesOf = (edges) => {
  const circles = []
  const finished = new Set()
  const visit = (node, trail) => {
    if (trail.includes(node)) return void circles.push([...trail.slice(trail.indexOf(node)), node])
    if (finished.has(node)) return
    for (const next of edges.get(node) ?? []) visit(next, [...trail, node])
    finished.add(node)
  }
  for (const node of edges.keys()) visit(node, [])
  return circles.map((circle) => `These import each other in a circle: ${circle.join(" -> ")}`)
}

/** The circles among modules, given a Map from path to text. An `import type` leaves nothing to run, and does not count. */
export const circlesIn = (texts) => {
  const moduleOf = (file) => file.replace(/\.[jt]sx?$/, "")
  const importsOf = (file, text) =>
    importsIn(text).flatMap(({ specifier, typeOnly }) =>
      typeOnly || !specifier.startsWith(".") ? [] : moduleOf(posix.join(file, "..", specifier))
    )
  return circlesOf(new Map([...texts].map(([file, text]) => [moduleOf(file), new Set(importsOf(file, text))])))
}

const packageFaults = (files) => {
  const needs = Object.values(manifests).map(({ name, dependencies = {} }) => [name, Object.keys(dependencies)])
  const missing = packages
    .flatMap((name) => Object.values(manifests[name].exports).map((file) => posix.join("packages", name, file)))
    .filter((file) => !files.includes(file))
  return [...circlesOf(new Map(needs)), ...missing.map((file) => `${file} is exported, but does not exist`)]
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = [...packages.map((name) => `packages/${name}/src`), "examples"]
    .flatMap(filesUnder)
    .filter((file) => /\.tsx?$/.test(file))
  const texts = new Map(files.map((file) => [file, readFileSync(join(root, file), "utf8")]))
  const faults = [
    ...[...texts].flatMap(([file, text]) => faultsIn(file, text)),
    ...circlesIn(texts),
    ...packageFaults(files)
  ]
  if (JSON.stringify(manifest).includes("workspace:"))
    faults.push("package.json: a workspace: entry breaks installs from git")
  console.log(faults.length > 0 ? faults.join("\n") : `The imports of ${files.length} files are in order.`)
  process.exitCode = faults.length > 0 ? 1 : 0
}
