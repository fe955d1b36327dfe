/** An agent's own tools under the names and arguments that rules know in every agent, and the way back for an edit. */
import type * as Mcp from "@signalbox/protocol/Mcp"
import { invalidParams, type McpError } from "@signalbox/protocol/McpError"
import { resolvePath } from "@signalbox/runtime/config/paths"
import { asText, isSameJson, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Either from "effect/Either"
import * as Struct from "effect/Struct"
import { parseShell } from "./shell.js"

export const SERVER = "builtin"

/** How the main field of an agent's tool becomes arguments. The input's other fields pass as they are. */
export interface Mapping {
  readonly tool: "shell" | "read" | "write" | "fetch"
  /** The agent's name for the field. */
  readonly field: string
  /** The argument that holds the field's value. The others that `toArgs` gives are worked out from it. */
  readonly source: string
  toArgs(value: string, cwd: string): JsonObject
}

export const shell = (field: string): Mapping => ({
  tool: "shell",
  field,
  source: "command",
  toArgs: (command) => ({ command, ...parseShell(command) })
})

/** Read as Bash, a simple command still has the right words. */
export const powerShell = (field: string): Mapping => ({
  ...shell(field),
  toArgs: (command) => ({ command, ...parseShell(command), unparsed: true })
})

export const read = (field: string): Mapping => ({
  tool: "read",
  field,
  source: "path",
  toArgs: (path, cwd) => ({ path: resolvePath(cwd, path) })
})

export const write = (field: string): Mapping => ({
  tool: "write",
  field,
  source: "paths",
  toArgs: (path, cwd) => ({ paths: [resolvePath(cwd, path)] })
})

const PATCH_HEADER = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)/gm

/** The format of OpenAI's `apply_patch`. */
export const patch = (field: string): Mapping => ({
  tool: "write",
  field,
  source: "patch",
  toArgs: (text, cwd) => {
    const paths = [...text.matchAll(PATCH_HEADER)].map(([, path = ""]) => resolvePath(cwd, path.trim()))
    return { paths: [...new Set(paths)], patch: text }
  }
})

export const fetch = (field: string): Mapping => ({ tool: "fetch", field, source: "url", toArgs: (url) => ({ url }) })

const urlsIn = (text: string): ReadonlyArray<string> => [
  ...new Set(text.split(/\s+/).filter((word) => word.includes("://")))
]

/** A prompt with the URL somewhere in it. */
export const fetchByPrompt = (field: string): Mapping => ({
  tool: "fetch",
  field,
  source: "prompt",
  toArgs: (prompt) => ({ url: urlsIn(prompt)[0] ?? "", prompt })
})

/** A call as the agent has it. */
export interface Use {
  readonly tool: string
  readonly input: JsonObject
  readonly cwd: string
  /** None for a tool that keeps the agent's name. */
  readonly mapping: Mapping | undefined
}

/** The model's account of its own call is left out: it changes when the call is sent again to rejoin a pause. */
const COMMENTS = ["description", "instruction"]

export const toRequest = ({ tool, input, cwd, mapping }: Use): Either.Either<Mcp.Request, McpError> => {
  const request = (name: string, args: JsonObject) => ({ method: "tools/call", params: { name, arguments: args } })
  if (mapping === undefined) return Either.right(request(tool, input))
  const value = input[mapping.field]
  if (typeof value !== "string") return Either.left(invalidParams(`${tool} needs text in '${mapping.field}'.`))
  const args = { ...mapping.toArgs(value, cwd) }
  if (mapping.source === "prompt" && urlsIn(value).length > 1) {
    return Either.left(invalidParams("Rules judge one URL at a time. Fetch each in a call of its own."))
  }
  const others = Struct.omit(input, mapping.field, ...COMMENTS, ...Object.keys(args))
  return Either.right(request(mapping.tool, { ...args, ...others }))
}

export const describe = ({ tool, mapping }: Use): Mcp.Tool => ({
  name: mapping?.tool ?? tool,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint: mapping?.tool === "read" || mapping?.tool === "fetch" }
})

/** The call after a rule or a person has edited its request. An edit that the agent's tool cannot express fails. */
export const withEdit = (use: Use, { params }: Mcp.Request): Either.Either<Use, McpError> => {
  const refuse = (why: string) => Either.left(invalidParams(`This call was edited, but ${why}. It did not run.`))
  const { input, cwd, mapping } = use
  const args = objectOrEmpty(params.arguments)
  if (params.name !== describe(use).name) return refuse("an agent's own tool cannot be changed for another")
  if (mapping === undefined) return Either.right({ ...use, input: args })

  const { field, source } = mapping
  const sent = String(input[field])
  const before = mapping.toArgs(sent, cwd)
  const changed = Object.keys(before).filter((key) => key in args && !isSameJson(args[key], before[key]))
  const withValue = (value: string): Either.Either<Use> => {
    const others = Struct.omit(args, ...Object.keys(before))
    return Either.right({ ...use, input: { ...others, ...Struct.pick(input, ...COMMENTS), [field]: value } })
  }
  const [value, ...more] = [args[source]].flat()
  if (typeof value !== "string" || more.length > 0) return refuse(`'${source}' must be one text`)
  if (changed.includes(source)) return withValue(value)
  if (changed.length === 0) return withValue(sent)
  if (changed.includes("url") && before.url !== "") return withValue(sent.split(`${before.url}`).join(asText(args.url)))
  return refuse(`'${changed[0]}' is worked out from '${source}', which is the one to change`)
}
