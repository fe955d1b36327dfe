// The conformance suite imports `globSync` from "fs", which Node 20 lacks, for a subcommand that is not run here.
import { register } from "node:module"
import { isMainThread } from "node:worker_threads"

const fsWithGlob = `data:text/javascript,${encodeURIComponent(
  `export * from "node:fs"
   export { default } from "node:fs"
   export const globSync = () => { throw new Error("globSync needs Node 22") }`
)}`

export const resolve = (specifier, context, next) =>
  specifier === "fs" && context.parentURL?.includes("/conformance/dist/")
    ? { url: fsWithGlob, shortCircuit: true }
    : next(specifier, context)

if (isMainThread) register(import.meta.url)
