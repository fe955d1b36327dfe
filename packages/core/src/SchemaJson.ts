/** Between Schemas and JSON: decoding arguments, explaining what is wrong with them, and JSON Schema. */
export { decodeJson, strictly } from "./internal/decodeJson.js"
export { decodeJsonStrings } from "./internal/decodeJsonStrings.js"
export { explain, explainAll } from "./internal/toolbox/explain.js"
export { toJsonSchema } from "./internal/toolbox/jsonSchema.js"
