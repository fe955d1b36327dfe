/** Compiles JSON Schemas as the official clients do. Nothing is ever validated with the result. */
import { Ajv } from "ajv"
import { Ajv2019 } from "ajv/dist/2019.js"
import { Ajv2020 } from "ajv/dist/2020.js"
import formats from "ajv-formats"

const options = { strict: false, validateSchema: false, logger: false, code: { optimize: false } } as const

const dialects = /^https?:\/\/json-schema\.org\/(?:draft-0[67]|draft\/(2019-09|2020-12))\/schema#?$/

/** The function takes a schema's text, and says why it does not compile, if it does not. */
export const makeCompiler = (): ((text: string) => string | undefined) => {
  const draft7 = formats.default(new Ajv(options))
  const newer = new Map([
    ["2019-09", formats.default(new Ajv2019(options))],
    ["2020-12", formats.default(new Ajv2020(options))]
  ])
  return (text) => {
    // The clients round its numbers too.
    const schema = JSON.parse(text)
    const declared = dialects.exec(schema.$schema ?? "https://json-schema.org/draft/2020-12/schema")
    if (declared === null) return "its dialect is not draft 6, draft 7, 2019-09 or 2020-12"
    try {
      // The older client takes every schema for draft 7.
      for (const ajv of [draft7, newer.get(declared[1] ?? "")]) ajv?.removeSchema().compile(schema)
      return undefined
    } catch (error) {
      return (error as Error).message.slice(0, 200)
    }
  }
}
