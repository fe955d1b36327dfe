/** `signalbox call`: a client of the configured server, in the same process. */
import type * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { compose } from "@signalbox/runtime/compose"
import { connect } from "@signalbox/runtime/connect"
import { CommandError, Reported } from "@signalbox/runtime/Failure"
import { GivesHandles } from "@signalbox/runtime/Models"
import type { Settings } from "@signalbox/runtime/Settings"
import { type JsonObject, listOrEmpty, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import * as Help from "../Help.js"
import * as Log from "../Log.js"
import * as Output from "../Output.js"
import * as Stdin from "../Stdin.js"
import * as Terminal from "../Terminal.js"
import * as Arguments from "./arguments.js"

const withClient = <E>(use: (client: Client.Service) => Effect.Effect<void, E, Settings>) =>
  Effect.scoped(Effect.flatMap(connect, use)).pipe(
    Effect.provide(compose()),
    Effect.provideService(GivesHandles, false),
    Log.quietly
  )

const toolsOf = (client: Client.Service) => Terminal.withProgress(() => "Starting the servers")(client.listTools)

const parametersOf = ({ inputSchema }: Mcp.Tool): string => {
  const required = listOrEmpty(inputSchema.required)
  const names = Object.keys(inputSchema.properties ?? {})
  return [...required, ...names.filter((name) => !required.includes(name)).map((name) => `[${name}]`)].join(" ")
}

export const listTools = (json: boolean): Effect.Effect<void, unknown, Settings> =>
  withClient((client) =>
    Effect.flatMap(toolsOf(client), (tools) =>
      Output.list(tools, {
        json,
        empty: "The server has no tools.",
        columns: {
          tool: (tool) => tool.name,
          description: (tool) => tool.description?.trim().split(/(?<=\.)\s|\n/)[0],
          parameters: parametersOf
        }
      })
    )
  )

/** The tool's own page of help. */
export const describeTool = (name: string): Effect.Effect<void, unknown, Settings> =>
  withClient(
    Effect.fnUntraced(function* (client) {
      const tools = yield* toolsOf(client)
      const tool = tools.find((each) => each.name === name)
      if (tool !== undefined) return yield* Output.print(Help.render(Arguments.pageOf(tool)))
      const names = tools.map((each) => each.name)
      return yield* new CommandError({ message: `Unknown tool '${name}'.${didYouMean(name, names)}` })
    })
  )

const showBlock = (block: Mcp.ContentBlock): string => {
  if (block.type === "text") return block.text
  if (block.type === "resource_link") return `[link to ${block.uri}]`
  if (block.type !== "resource") return `[${block.mimeType}; --json prints its data]`
  return typeof block.resource.text === "string"
    ? block.resource.text
    : `[${block.resource.uri}; --json prints its data]`
}

const show = ({ content, structuredContent }: Mcp.CallToolResult): string =>
  content.length > 0 ? content.map(showBlock).join("\n") : printJson(structuredContent ?? {}, 2)

const describeProgress = ({ message, progress, total }: Mcp.Progress): string =>
  [total === undefined ? "" : `${progress}/${total}`, message ?? ""].join(" ").trim()

/** On a terminal, progress is one line that changes. In a pipe, each report is a line. */
const callWithProgress = (client: Client.Service, name: string, args: JsonObject) => {
  let latest = ""
  const onProgress = (progress: Mcp.Progress) => {
    latest = describeProgress(progress)
    return latest === "" || Terminal.showsProgress() ? Effect.void : Output.note(Output.oneLine(latest))
  }
  const call = (tool: string, given: JsonObject) => client.callTool(tool, given, { onProgress })
  return Effect.flatMap(call(name, args), (result) => untilAnswered(name, result, call)).pipe(
    Terminal.withProgress(() => latest || `Waiting for ${name}`)
  )
}

const GET_RESULT = "get_result"

const handleOf = ({ structuredContent }: Mcp.CallToolResult): string | undefined => {
  const { status, job_id, next } = objectOrEmpty(structuredContent)
  const isHandle = status === "running" && typeof next === "string" && next.includes(GET_RESULT)
  return isHandle && typeof job_id === "string" ? job_id : undefined
}

/**
 * Another Signalbox, behind this one, answers a slow consultation with a handle, but a person wants the answer. This
 * asks the server of `tool` until the job has ended. Each asking waits there.
 */
const untilAnswered = (
  tool: string,
  first: Mcp.CallToolResult,
  call: (tool: string, args: { job_id: string }) => Effect.Effect<Mcp.CallToolResult, Client.Failure>
): Effect.Effect<Mcp.CallToolResult, Client.Failure> => {
  const getResult = tool.replace(/^(.*?__)?.*$/, `$1${GET_RESULT}`)
  const job_id = handleOf(first)
  // Somebody who calls get_result may only want to look.
  if (job_id === undefined || tool === getResult) return Effect.succeed(first)
  return Effect.repeat(call(getResult, { job_id }), { while: (result) => handleOf(result) !== undefined })
}

const UNREAD =
  "signalbox: warning: 'call' does not send piped input to the tool. Pipe it to 'signalbox ask' to show it to a model, or give - to read JSON arguments from it."

export const callTool = (
  name: string,
  words: ReadonlyArray<string>,
  json: boolean
): Effect.Effect<void, unknown, Settings> =>
  withClient(
    Effect.fnUntraced(function* (client) {
      if (!words.includes("-") && (yield* Stdin.isWaiting)) yield* Output.note(UNREAD)
      const tools = yield* toolsOf(client)
      const args = yield* Arguments.read(words, tools.find((tool) => tool.name === name)?.inputSchema)
      const result = yield* callWithProgress(client, name, args)
      if (json) yield* Output.json(result)
      if (result.isError) return yield* json ? new Reported() : new CommandError({ message: show(result) })
      if (!json) yield* Output.print(show(result))
    })
  )
