import { Effect, Schema } from "effect"
import { type Call, Input, Prompt, Tool } from "signalbox/core"
import type { JsonObject } from "signalbox/protocol"

const name = Input.form("What is your name?", Schema.Struct({ name: Schema.String }))
const colour = Input.form("What is your favorite color?", Schema.Struct({ color: Schema.String }))
const confirm = Input.form("Please confirm", Schema.Struct({ ok: Schema.Boolean }))

const sample = (text: string) =>
  Input.sampling({ messages: [{ role: "user", content: { type: "text", text } }], maxTokens: 100 })

const fill = (message: string, properties: JsonObject, required?: ReadonlyArray<string>) =>
  Input.ask("form", Input.elicitation({ message, requestedSchema: { type: "object", properties, required } }))

const asking = (name: string, ask: Effect.Effect<unknown, unknown, Call.Call>, lead = "Answered") =>
  Tool.make({
    name,
    description: "Asks the client, and repeats the answer",
    run: () => Effect.map(ask, (answer) => `${lead}: ${JSON.stringify(answer)}`)
  })

const titled = (...titles: Array<string>) => titles.map((title, index) => ({ const: `value${index + 1}`, title }))
const options = { type: "string", enum: ["option1", "option2", "option3"] }

/** Asks only what the client has said that it can answer. */
const whatIsPossible = Effect.filter(Object.entries({ name, greeting: sample("Greet me") }), ([, question]) =>
  Input.canAsk(question)
).pipe(Effect.flatMap((possible) => Input.askAll(Object.fromEntries(possible))))

export const askingTools: ReadonlyArray<Tool.Tool<Call.Call>> = [
  Tool.make({
    name: "test_sampling",
    description: "Asks the client's model",
    parameters: Schema.Struct({ prompt: Schema.String }),
    run: ({ prompt }) =>
      Effect.map(Input.ask("reply", sample(prompt)), ({ content }) => `LLM response: ${JSON.stringify(content)}`)
  }),
  Tool.make({
    name: "test_elicitation",
    description: "Asks the user",
    parameters: Schema.Struct({ message: Schema.String }),
    run: ({ message }) =>
      fill(message, { username: { type: "string" }, email: { type: "string" } }, ["username", "email"]).pipe(
        Effect.map((answer) => `User response: ${JSON.stringify(answer)}`)
      )
  }),
  asking(
    "test_elicitation_sep1034_defaults",
    fill("Check these defaults", {
      name: { type: "string", default: "John Doe" },
      age: { type: "integer", default: 30 },
      score: { type: "number", default: 95.5 },
      status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
      verified: { type: "boolean", default: true }
    }),
    "Elicitation completed"
  ),
  asking(
    "test_elicitation_sep1330_enums",
    fill("Choose", {
      untitledSingle: options,
      titledSingle: { type: "string", oneOf: titled("First Option", "Second Option", "Third Option") },
      legacyEnum: {
        type: "string",
        enum: ["opt1", "opt2", "opt3"],
        enumNames: ["Option One", "Option Two", "Option Three"]
      },
      untitledMulti: { type: "array", items: options },
      titledMulti: { type: "array", items: { anyOf: titled("First Choice", "Second Choice", "Third Choice") } }
    }),
    "Elicitation completed"
  ),
  asking("test_missing_capability", Input.ask("reply", sample("Hello"))),
  asking("test_streaming_elicitation", Input.ask("user_name", name)),
  asking("test_input_required_result_elicitation", Input.ask("user_name", name), "Hello"),
  asking(
    "test_input_required_result_sampling",
    Input.ask("capital_question", sample("What is the capital of France?"))
  ),
  asking("test_input_required_result_list_roots", Input.ask("client_roots", Input.roots)),
  asking("test_input_required_result_request_state", Input.ask("confirm", confirm), "state-ok"),
  asking("test_input_required_result_tampered_state", Input.ask("confirm", confirm)),
  asking(
    "test_input_required_result_multiple_inputs",
    Input.askAll({ user_name: name, greeting: sample("Generate a greeting"), client_roots: Input.roots })
  ),
  asking("test_input_required_result_multi_round", Effect.all([Input.ask("step1", name), Input.ask("step2", colour)])),
  asking("test_input_required_result_capabilities", whatIsPossible)
]

const context = Input.form("What context should the prompt use?", Schema.Struct({ context: Schema.String }))

export const askingPrompt: Prompt.Prompt<Call.Call> = Prompt.make({
  name: "test_input_required_result_prompt",
  description: "Asks the user first",
  get: () => Effect.map(Input.ask("user_context", context), (answer) => `Context: ${JSON.stringify(answer)}`)
})
