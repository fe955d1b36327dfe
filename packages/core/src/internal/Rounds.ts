import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { isObject, type JsonObject } from "@signalbox/shared/Json"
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

/** What a retry adds to its request. */
export interface Input {
  readonly inputResponses?: JsonObject | undefined
  readonly requestState?: string | undefined
}

/** The request with this input, in place of any that it had. */
export const withInput = (request: Mcp.Request, { inputResponses, requestState }: Input): Mcp.Request => {
  const { inputResponses: _, requestState: __, ...params } = request.params
  return {
    method: request.method,
    params: {
      ...params,
      ...(inputResponses !== undefined && { inputResponses }),
      ...(requestState !== undefined && { requestState })
    }
  }
}

/** For as long as the result is `input_required`, asks its questions and retries with the answers. */
export const finishRounds = <E, R>(
  result: Mcp.Result,
  retry: (input: Input) => Effect.Effect<Mcp.Result, E, R>,
  ask: Send<E, R>,
  round = 1
): Effect.Effect<Mcp.Result, E | McpError.McpError, R> => {
  if (!Mcp.isInputRequired(result)) return Effect.succeed(result)
  if (round === maxRounds) return McpError.internal(`The call still needed input after asking ${maxRounds} times`)
  const malformed = checkQuestions(result)
  if (malformed !== undefined) return malformed
  return Effect.forEach(
    Object.entries(result.inputRequests ?? {}),
    ([key, { method, params = {} }]) => Effect.map(ask({ method, params }), (answer) => [key, answer] as const),
    { concurrency: "unbounded" }
  ).pipe(
    Effect.flatMap((answers) => {
      const inputResponses = answers.length > 0 ? Object.fromEntries(answers) : undefined
      return retry({ inputResponses, requestState: result.requestState })
    }),
    Effect.flatMap((next) => finishRounds(next, retry, ask, round + 1))
  )
}

/** Sends a request, and takes it through all its rounds. */
export const completeRounds = <E, R>(
  request: Mcp.Request,
  send: Send<E, R>,
  ask: Send<E, R>
): Effect.Effect<Mcp.Result, E | McpError.McpError, R> =>
  Effect.flatMap(send(request), (first) => finishRounds(first, (input) => send(withInput(request, input)), ask))
