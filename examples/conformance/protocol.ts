import { Effect } from "effect"
import { Call, Tool, Toolbox } from "signalbox/core"

const inSteps = <A>(steps: ReadonlyArray<A>, take: (step: A) => Effect.Effect<void, never, Call.Call>) =>
  Effect.forEach(steps, (step) => Effect.andThen(take(step), Effect.sleep("50 millis"))).pipe(Effect.as("Done"))

const logging = (name: string) =>
  Tool.make({
    name,
    description: "Logs as it goes",
    run: () =>
      inSteps(["Tool execution started", "Tool processing data", "Tool execution completed"], (line) =>
        Call.log("info", line)
      )
  })

const announcing = (name: string, change: Parameters<Toolbox.Service["update"]>[0]) =>
  Tool.make({
    name,
    description: "Announces that a list has changed",
    run: () => Effect.flatMap(Toolbox.Toolbox, (toolbox) => toolbox.update(change)).pipe(Effect.as("Announced"))
  })

export const protocolTools: ReadonlyArray<Tool.Tool<Call.Call | Toolbox.Toolbox>> = [
  logging("test_tool_with_logging"),
  logging("test_logging_tool"),
  announcing("test_trigger_tool_change", ({ tools }) => ({ tools })),
  announcing("test_trigger_prompt_change", ({ prompts }) => ({ prompts })),
  Tool.make({
    name: "test_touch_watched_resource",
    description: "Announces that test://watched-resource has changed",
    run: () =>
      Effect.flatMap(Toolbox.Toolbox, (toolbox) => toolbox.resourceUpdated("test://watched-resource")).pipe(
        Effect.as("Announced")
      )
  }),
  Tool.make({
    name: "test_tool_with_progress",
    description: "Reports progress",
    run: () => inSteps([0, 50, 100], (progress) => Call.progress({ progress, total: 100 }))
  }),
  Tool.make({
    name: "test_reconnection",
    description: "Closes its stream, and answers on the one that the client resumes",
    run: () =>
      Effect.flatMap(Call.Call, (call) => call.closeStream).pipe(
        Effect.andThen(Effect.sleep("100 millis")),
        Effect.as("Reconnected")
      )
  }),
  Tool.fromJsonSchema({
    name: "test_header_parameter",
    description: "Has a parameter that is mirrored into an HTTP header",
    inputSchema: { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } },
    run: ({ region }) => Effect.succeed(`Region: ${region}`)
  }),
  Tool.fromJsonSchema({
    name: "json_schema_2020_12_tool",
    description: "Tool with JSON Schema 2020-12 features",
    inputSchema: {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      type: "object",
      $defs: {
        address: {
          $anchor: "addressDef",
          type: "object",
          properties: { street: { type: "string" }, city: { type: "string" } }
        }
      },
      properties: {
        name: { type: "string" },
        address: { $ref: "#/$defs/address" },
        contactMethod: { type: "string", enum: ["phone", "email"] },
        phone: { type: "string" },
        email: { type: "string" }
      },
      allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
      if: { properties: { contactMethod: { const: "phone" } }, required: ["contactMethod"] },
      // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
      then: { required: ["phone"] },
      else: { required: ["email"] },
      additionalProperties: false
    },
    run: (args) => Effect.succeed(JSON.stringify(args))
  })
]
