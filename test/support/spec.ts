/** The specification's JSON Schemas, taken from the conformance suite, which is the package that ships them. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { runInNewContext } from "node:vm"
import { Ajv } from "ajv"
import { Ajv2020 } from "ajv/dist/2020.js"
import { root } from "./sandbox.js"

/** In the order in which the suite's bundle has them. */
export const schemaRevisions = ["2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"] as const

const literalAt = (source: string, start: number): string => {
  const tokens = /`(?:[^`\\]|\\.)*`|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[{}]/gs
  tokens.lastIndex = start
  let depth = 0
  for (let token = tokens.exec(source); token !== null; token = tokens.exec(source)) {
    if (token[0] === "{") depth++
    if (token[0] === "}" && --depth === 0) break
  }
  return source.slice(start, tokens.lastIndex)
}

/** Returns a function that lists how a value departs from a named definition of the revision's schema. */
export const specOf = (
  revision: (typeof schemaRevisions)[number]
): ((name: string, value: unknown) => Array<string>) => {
  const bundle = readFileSync(join(root, "node_modules/@modelcontextprotocol/conformance/dist/index.js"), "utf8")
  const starts = [...bundle.matchAll(/\{\$schema:`[^`]+`,(?:definitions|\$defs):\{Annotations:/g)]
  const start = starts[schemaRevisions.indexOf(revision)]?.index
  if (starts.length !== schemaRevisions.length || start === undefined) throw new Error("The suite's bundle has changed")
  const schema = JSON.parse(runInNewContext(`JSON.stringify(${literalAt(bundle, start)})`))
  const ajv = new ("$defs" in schema ? Ajv2020 : Ajv)({ strict: false, validateFormats: false }).addSchema(
    schema,
    "mcp"
  )
  return (name, value) =>
    ajv.validate(`mcp#/${"$defs" in schema ? "$defs" : "definitions"}/${name}`, value)
      ? []
      : [`${name}: ${ajv.errorsText()}`]
}
