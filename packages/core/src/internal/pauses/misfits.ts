/** Checks what a person wrote against the schemas of the paused message, so that a slip does not use up the pause. */
import * as Mcp from "@signalbox/protocol/Mcp"
import { type JsonObject, objectOrEmpty, printJson, rounded } from "@signalbox/shared/Json"
import { nearest } from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import type { Decision } from "../../PauseController.js"
import { decodeJsonStrings } from "../decodeJsonStrings.js"
import { checkerOf, readingsOf } from "../results/outputSchema.js"
import { firstProblem } from "../toolbox/explain.js"
import type { Row } from "./Storage.js"

const maxProblems = 5

const resultSchemas: ReadonlyMap<string, Schema.Schema.AnyNoContext> = new Map<string, Schema.Schema.AnyNoContext>([
  ["tools/call", Mcp.CallToolResult],
  ["prompts/get", Mcp.GetPromptResult],
  ["resources/read", Mcp.ReadResourceResult],
  ["completion/complete", Mcp.CompleteResult],
  ["elicitation/create", Mcp.ElicitResult],
  ["sampling/createMessage", Mcp.CreateMessageResult],
  ["roots/list", Mcp.ListRootsResult]
])

const listed = (lead: string, problems: ReadonlyArray<string>): string | undefined =>
  problems.length === 0 ? undefined : `${lead}: ${problems.slice(0, maxProblems).join("; ")}`

/** Most schemas allow names that they do not list, and their servers then ignore a misspelt one. */
const misspelt = (args: JsonObject, before: JsonObject, schema: JsonObject): ReadonlyArray<string> => {
  const properties = objectOrEmpty(schema.properties)
  const unused = Object.keys(properties).filter((name) => !Object.hasOwn(args, name))
  const added = Object.keys(args).filter((name) => !Object.hasOwn(properties, name) && !Object.hasOwn(before, name))
  return added.flatMap((name) => {
    const meant = nearest(name, unused)
    return meant === undefined ? [] : `it has no '${name}', but it has '${meant}'`
  })
}

const inArguments = Effect.fnUntraced(function* ({ context, inputSchema }: Row, edited: JsonObject) {
  if (context.message.method === "prompts/get") {
    const name = Object.keys(edited).find((key) => typeof edited[key] !== "string")
    return name === undefined ? undefined : `a prompt's arguments are strings, and '${name}' is not`
  }
  if (inputSchema === undefined) return undefined
  const args = objectOrEmpty(decodeJsonStrings({ arguments: edited }, inputSchema).arguments)
  const checker = yield* checkerOf(inputSchema)
  const problems = [...misspelt(args, context.args, inputSchema), ...checker.problems(args)]
  return listed("the arguments do not fit the tool's input schema", problems)
})

const inShape = (method: string, result: Mcp.Result): string | undefined => {
  const blocks = method === "tools/call" && Array.isArray(result.content) ? result.content : []
  const index = blocks.findIndex((block) => !Schema.is(Mcp.ContentBlock)(block))
  if (index >= 0) return `content[${index}] is not a content block, such as {"type": "text", "text": "Done"}`
  const checked = ParseResult.validateEither(resultSchemas.get(method) ?? Schema.Unknown)(result)
  return checked._tag === "Left" ? `the result ${firstProblem(checked.left)}` : undefined
}

const inResult = Effect.fnUntraced(function* ({ context: { message }, outputSchema }: Row, result: Mcp.Result) {
  if ((result.resultType ?? "complete") !== "complete") return undefined
  const malformed = inShape(message.method, rounded(result))
  if (malformed !== undefined || outputSchema === undefined || result.isError === true) return malformed
  const checker = yield* checkerOf(outputSchema)
  if (result.structuredContent !== undefined) {
    return listed(
      `"structuredContent" does not fit the tool's output schema`,
      checker.problems(result.structuredContent)
    )
  }
  // The pipeline makes structured content of the text where it can.
  if (
    readingsOf(result, outputSchema).some((reading) => reading !== undefined && checker.problems(reading).length === 0)
  ) {
    return undefined
  }
  const names = printJson(Object.keys(objectOrEmpty(outputSchema.properties)))
  return `the tool has an output schema, so the result needs "structuredContent" with ${names}, or "isError": true`
})

/** Why the decision's arguments or result would be refused further on, if they would. */
export const misfitIn = (row: Row, decision: Decision): Effect.Effect<string | undefined> => {
  if (decision._tag === "Reject") return Effect.succeed(undefined)
  if (decision._tag === "Mock") return inResult(row, decision.result)
  if (decision.args !== undefined) return inArguments(row, decision.args)
  return decision.result === undefined ? Effect.succeed(undefined) : inResult(row, decision.result)
}
