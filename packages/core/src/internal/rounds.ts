import { isObject } from "@signalbox/protocol/internal/Json"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"

const maxRounds = 32

type Send<E, R> = (request: Mcp.Request) => Effect.Effect<Mcp.Result, E, R>

const isQuestion = (value: unknown): boolean =>
  isObject(value) && typeof value.method === "string" && (value.params === undefined || isObject(value.params))

/** The result may be an upstream's, and so hold anything. */
export const checkQuestions = ({ inputRequests }: Mcp.InputRequired): McpError.McpError | undefined =>
  isObject(inputRequests ?? {}) && Object.values(inputRequests ?? {}).every(isQuestion)
    ? undefined
    : McpError.internal('The server asked for input, but its "inputRequests" is not an object of requests')

/** Sends a request, and for as long as the result is `input_required`, asks its questions and sends it again. */
export const completeRounds = <E, R>(
  request: Mcp.Request,
  send: Send<E, R>,
  ask: Send<E, R>
): Effect.Effect<Mcp.Result, E | McpError.McpError, R> => {
  const round = (next: Mcp.Request, count: number): Effect.Effect<Mcp.Result, E | McpError.McpError, R> =>
    Effect.flatMap(send(next), (result) => {
      if (!Mcp.isInputRequired(result)) return Effect.succeed(result)
      if (count === maxRounds) return McpError.internal(`The call still needed input after ${maxRounds} rounds`)
      const malformed = checkQuestions(result)
      if (malformed !== undefined) return malformed
      return Effect.flatMap(retryWithAnswers(request, result, ask), (retry) => round(retry, count + 1))
    })
  return round(request, 1)
}

const retryWithAnswers = <E, R>(request: Mcp.Request, needs: Mcp.InputRequired, ask: Send<E, R>) =>
  Effect.forEach(
    Object.entries(needs.inputRequests ?? {}),
    ([key, { method, params = {} }]) => Effect.map(ask({ method, params }), (answer) => [key, answer] as const),
    { concurrency: "unbounded" }
  ).pipe(
    Effect.map((answers): Mcp.Request => {
      const { inputResponses: _, requestState: __, ...params } = request.params
      return {
        method: request.method,
        params: {
          ...params,
          ...(answers.length > 0 && { inputResponses: Object.fromEntries(answers) }),
          ...(needs.requestState !== undefined && { requestState: needs.requestState })
        }
      }
    })
  )
