import { fromObject } from "@signalbox/protocol/errorObject"
import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"

const maxOpenQuestions = 256

/** Whether some process could have asked a question with this id. */
export const isQuestionId = (id: unknown): boolean => typeof id === "string" && /^[0-9a-f-]{36}$/.test(id)

/** The requests that one session's client has been sent and not answered yet. */
export class Questions {
  private readonly open = new Map<unknown, Deferred.Deferred<Mcp.Result, McpError.McpError>>()
  private gone: McpError.McpError | undefined

  constructor(private readonly timeout: Duration.DurationInput) {}

  ask(
    { method, params }: Mcp.Request,
    push: (text: string) => Effect.Effect<void>
  ): Effect.Effect<Mcp.Result, McpError.McpError> {
    return Effect.flatMap(Deferred.make<Mcp.Result, McpError.McpError>(), (answer) => {
      if (this.gone !== undefined) return this.gone
      if (this.open.size >= maxOpenQuestions) {
        return McpError.unavailable(`The client already has ${maxOpenQuestions} requests to answer`)
      }
      // Random, because several processes may ask in the name of one session.
      const id = crypto.randomUUID()
      this.open.set(id, answer)
      const withdraw = JsonRpc.encodeNotification("notifications/cancelled", { requestId: id })
      return push(JsonRpc.encodeRequest(id, method, params)).pipe(
        Effect.andThen(Deferred.await(answer)),
        Effect.timeoutFail({
          duration: this.timeout,
          onTimeout: () => McpError.internal(`The client did not answer ${method} in ${Duration.format(this.timeout)}`)
        }),
        Effect.onExit(() => (this.open.delete(id) ? push(withdraw) : Effect.void))
      )
    })
  }

  /** Says whether the question was asked here. */
  settle(response: JsonRpc.Response): boolean {
    const answer = this.open.get(response.id)
    if (answer === undefined) return false
    this.open.delete(response.id)
    const outcome = response._tag === "Result" ? Effect.succeed(response.result) : fromObject(response.error)
    Deferred.unsafeDone(answer, outcome)
    return true
  }

  /** No answer can come any more. */
  abandon(): void {
    const gone = McpError.internal("The client went away without answering")
    const answers = [...this.open.values()]
    this.gone = gone
    this.open.clear()
    for (const answer of answers) Deferred.unsafeDone(answer, Effect.fail(gone))
  }
}
