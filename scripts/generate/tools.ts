/** The tools, as the built command lists them to a client when every provider is configured. */
import type { Adapter } from "@signalbox/models/Adapter"
import { parametersOf } from "@signalbox/models/internal/routes"
import { connectToSignalbox, example, mockProviders, sandbox } from "../../test/support/index.js"
import { type JsonSchema, type Key, keysOf, typeCell } from "./jsonSchema.js"
import { code, type Files, page, prose, sentence, table } from "./markdown.js"

interface Tool {
  readonly name: string
  readonly description?: string | undefined
  readonly inputSchema: JsonSchema
}

export const listTools = async (): Promise<ReadonlyArray<Tool>> => {
  const providers = await mockProviders()
  const box = sandbox({
    env: providers.env,
    config: {
      models: { tools: "all" },
      mcpServers: { SERVER: example("echo-server") },
      gateway: { findTools: true }
    }
  })
  box.defer(providers.close)
  try {
    return await (await connectToSignalbox(box)).listTools()
  } finally {
    await box.close()
  }
}

const isGenerated = ({ name }: Tool): boolean => name.startsWith("chat_with_")

const signature = ({ name, inputSchema }: Tool): ReadonlyArray<string> => [
  `## ${name}`,
  keysOf(inputSchema)
    .map((key) => `- ${code(key.path)}: ${typeCell(key)}`)
    .join("\n")
]

const describe = (key: Key): ReadonlyArray<string> => [code(key.path), typeCell(key), prose(key.description)]

const section = (tool: Tool): ReadonlyArray<string> => [
  `## ${tool.name}`,
  sentence(tool.description),
  table(["Parameter", "Type", "Meaning"], keysOf(tool.inputSchema).map(describe))
]

const chatSection = (tool: Tool, adapters: ReadonlyArray<Adapter>): ReadonlyArray<string> => {
  const declared = adapters.flatMap(({ parameters }) => parametersOf(parameters))
  const routed = (key: Key): ReadonlyArray<string> => {
    const { destination = "", requires, oneOf, atMost } = declared.find(({ name }) => name === key.path) ?? {}
    const needs = [requires && code(requires), oneOf && `one of ${code(oneOf)}`, atMost && `at most ${code(atMost)}`]
    return [...describe(key), destination, needs.filter(Boolean).join("; ")]
  }
  return [
    `## ${tool.name}`,
    sentence(tool.description),
    table(["Parameter", "Type", "Meaning", "Route", "Needs"], keysOf(tool.inputSchema).map(routed)),
    "*Route* is [where the value goes](adapters.md#add-a-parameter): into the prompt, to the conversation, or to the provider's adapter. *Needs* is the capability that a model must have to take it.",
    "A `chat_with_*` tool asks one model. It takes these parameters without `model`, and publishes only [those that its model supports](models.md)."
  ]
}

export const tools = async (adapters: ReadonlyArray<Adapter>): Promise<Files> => {
  const all = await listTools()
  return {
    "api/tools.md": page("Tools", all.toSorted((a, b) => a.name.localeCompare(b.name, "en")).flatMap(signature)),
    "docs/reference/tools.md": page("Tool reference", [
      "Signalbox's own tools, in the words that an agent gets. [Consulting models](consulting.md) explains them. " +
        "`find_tools` and `call_tool` are listed only with [`gateway.findTools`](gateway.md), and `SERVER` stands for your servers' names.",
      ...all
        .filter((tool) => !isGenerated(tool))
        .flatMap((tool) => (tool.name === "chat" ? chatSection(tool, adapters) : section(tool)))
    ])
  }
}
