/** `codex exec`. It has no one switch for its tools, so three keep them off, and `test/agents` proves it. */
import { statSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import * as Option from "effect/Option"
import { apiName } from "../../Blueprint.js"
import { count, type Json, object, string } from "../common/json.js"
import { models as openAiModels } from "../openai/definitions.js"
import { type Agent, capabilitiesOf, faultOf, type Heard, hasTools, type Question, through } from "./adapter.js"

const capabilities = capabilitiesOf(272_000)

const named = openAiModels.filter(({ id }) => id.startsWith("gpt-6")).map((one) => through("codex", capabilities, one))

/** Codex's own entry for a model grants it tools whatever the features say. This one grants none. */
const catalogueOf = ({ model, system }: Question): string =>
  JSON.stringify({
    models: [
      {
        slug: apiName(model),
        display_name: apiName(model),
        description: "",
        base_instructions: system,
        context_window: model.capabilities.contextWindow,
        supported_reasoning_levels: model.capabilities.reasoningEfforts.map((effort) => ({ effort, description: "" })),
        shell_type: "disabled",
        experimental_supported_tools: [],
        visibility: "list",
        supported_in_api: true,
        priority: 1,
        support_verbosity: false,
        truncation_policy: { mode: "tokens", limit: 10_000 }
      }
    ]
  })

const FEATURES_OFF = [
  "apps browser_use computer_use goals hooks image_generation memories multi_agent plugins shell_snapshot shell_tool",
  "sleep_tool tool_suggest unified_exec view_image daemon_auto_start unbounded_connection_retries"
].flatMap((names) => names.split(" "))

const SETTINGS = {
  ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
  approval_policy: "never",
  web_search: "disabled",
  "tools.experimental_request_user_input.enabled": false,
  "tools.update_plan.enabled": false,
  "skills.include_instructions": false,
  project_doc_max_bytes: 0,
  include_environment_context: false,
  include_permissions_instructions: false,
  // The user's config may have switched these off, and is not read.
  "analytics.enabled": false,
  check_for_update_on_startup: false
}

const FLAGS = "--json --strict-config --ignore-user-config --ignore-rules --ephemeral --skip-git-repo-check".split(" ")

const sizeOf = Option.liftThrowable((path: string) => statSync(path).size)

/** Codex has no switch for the instructions in its own folder, and that folder also holds the sign-in. */
const ownInstructions = ({ env }: Question): ReadonlyArray<string> =>
  ["AGENTS.override.md", "AGENTS.md"]
    .map((name) => join(env.CODEX_HOME ?? join(env.HOME ?? homedir(), ".codex"), name))
    .filter((path) => Option.exists(sizeOf(path), (size) => size > 0))
    .slice(0, 1)
    .map((path) => `Codex also sent ${path}, as it does in all its sessions. Signalbox did not screen it.`)

/** Its other items are the uses of tools. An `error` item is only a warning. */
const HARMLESS = ["agent_message", "reasoning", "error"]

const read = (event: Json): Heard => {
  if (event.type === "turn.failed") {
    const message = string(object(event.error).message)
    return { fault: faultOf(message, Number(/status:? (\d{3})/.exec(message)?.[1])) }
  }
  if (event.type === "turn.completed") {
    const used = object(event.usage)
    const usage = {
      inputTokens: count(used.input_tokens),
      cachedInputTokens: count(used.cached_input_tokens),
      outputTokens: count(used.output_tokens),
      reasoningTokens: count(used.reasoning_output_tokens)
    }
    return { stopReason: "stop", usage }
  }
  if (!string(event.type).startsWith("item.")) return {}
  const item = object(event.item)
  if (!HARMLESS.includes(string(item.type))) return { fault: hasTools(string(item.type)) }
  return item.type === "agent_message" ? { text: string(item.text) } : {}
}

export const codex: Agent = {
  provider: "codex",
  command: "codex",
  signIn: "codex login",
  homeVariable: "CODEX_HOME",
  tested: "0.177.3",
  capabilities,
  models: [
    ...named.slice(0, 1).map((one) => ({ ...one, id: "codex", description: `${one.apiName}, through your Codex` })),
    ...named
  ],
  read,
  launch: (question) => {
    const { effort, folder, model, url } = question
    const settings = {
      ...SETTINGS,
      model_catalog_json: join(folder, "models.json"),
      ...(effort && { model_reasoning_effort: effort }),
      ...(url && { openai_base_url: url })
    }
    const overrides = Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${JSON.stringify(value)}`])
    return {
      args: ["exec", ...FLAGS, "--sandbox=read-only", `--model=${apiName(model)}`, ...overrides, "-"],
      // Without an environment Codex has no files and no shell to offer, also to a tool that we do not know of.
      env: { CODEX_EXEC_SERVER_URL: "none" },
      files: { "models.json": catalogueOf(question) },
      notices: ownInstructions(question)
    }
  }
}
