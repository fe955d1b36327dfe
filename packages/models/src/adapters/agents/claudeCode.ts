/** `claude --print`, without its tools and without all that the user has added. `test/agents` proves it. */
import { asText } from "@signalbox/shared/Json"
import type { StopReason } from "../../Adapter.js"
import { apiName } from "../../Blueprint.js"
import { models as claudeModels } from "../anthropic/definitions.js"
import { count, type Json, list, object, objects, string } from "../common/json.js"
import { type Agent, capabilitiesOf, faultOf, type Heard, hasTools, through } from "./adapter.js"

/** Whether a plan includes the larger window is not known here. */
const capabilities = capabilitiesOf(200_000)

const named = claudeModels.map((one) => through("claude-code", capabilities, one))

const FLAGS = [
  "--print --output-format=stream-json --verbose --include-partial-messages --no-session-persistence",
  "--tools= --permission-mode=dontAsk --restricted --safe-mode --strict-mcp-config --disable-slash-commands --no-chrome"
].flatMap((flags) => flags.split(" "))

const ENV = {
  // Or else `@path` in the prompt would attach that file.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  // The user's settings may have switched telemetry off, and are not read.
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
}

const STOP_REASONS: ReadonlyMap<unknown, StopReason> = new Map([
  ["max_tokens", "length"],
  ["refusal", "refusal"]
])

const readResult = (event: Json): Heard => {
  const stopReason = STOP_REASONS.get(event.stop_reason)
  if (event.is_error === true && stopReason !== "refusal") {
    const message = string(event.result) || list(event.errors).map(string).join(" ") || string(event.subtype)
    return { fault: faultOf(message, /run \/login/.test(message) ? 401 : count(event.api_error_status)) }
  }
  const used = object(event.usage)
  const cachedInputTokens = count(used.cache_read_input_tokens)
  const usage = {
    inputTokens: count(used.input_tokens) + count(used.cache_creation_input_tokens) + cachedInputTokens,
    cachedInputTokens,
    outputTokens: count(used.output_tokens),
    reasoningTokens: count(object(used.output_tokens_details).thinking_tokens)
  }
  return { text: string(event.result), stopReason: stopReason ?? "stop", usage }
}

const read = (event: Json): Heard => {
  if (event.type === "result") return readResult(event)
  if (event.type === "system" && event.subtype === "init") {
    const names = [...list(event.tools), ...objects(event.mcp_servers).map(({ name }) => name)]
    return names.length === 0 ? {} : { fault: hasTools(names.map(asText).join(", ")) }
  }
  const delta = object(object(event.event).delta)
  return delta.type === "text_delta" ? { piece: string(delta.text) } : {}
}

export const claudeCode: Agent = {
  provider: "claude-code",
  command: "claude",
  signIn: "claude auth login",
  homeVariable: "CLAUDE_CONFIG_DIR",
  tested: "2.1.358",
  capabilities,
  models: [
    ...named
      .slice(0, 1)
      .map((one) => ({ ...one, id: "claude-code", description: `${one.apiName}, through your Claude Code` })),
    ...named
  ],
  read,
  launch: ({ effort, model, system, url }) => ({
    args: [
      ...FLAGS,
      `--model=${apiName(model)}`,
      `--system-prompt=${system}`,
      ...(effort ? [`--effort=${effort}`] : [])
    ],
    env: { ...ENV, ...(url && { ANTHROPIC_BASE_URL: url }) }
  })
}
