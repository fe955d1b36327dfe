/** What each agent sends its hook, and what it understands in return. No reply says "allow" or "ask". */
import { asText, isObject, type JsonObject, mapValues, objectOrEmpty, tryParseJson } from "@signalbox/shared/Json"
import * as Schema from "effect/Schema"
import type { AgentId } from "../../HookClient.js"
import * as Builtin from "./builtin.js"

/** The agents agree on these fields, and our plugin for opencode follows them. */
export const Event = Schema.Struct({
  hook_event_name: Schema.optional(Schema.String),
  session_id: Schema.optional(Schema.String),
  cwd: Schema.optional(Schema.String),
  tool_name: Schema.NonEmptyString,
  tool_input: Schema.Unknown,
  tool_use_id: Schema.optional(Schema.String),
  tool_response: Schema.Unknown,
  error: Schema.Unknown
})
export type Event = typeof Event.Type

export interface Dialect {
  /** The event before a tool runs, then those after. */
  readonly events: readonly [before: string, ...after: ReadonlyArray<string>]
  mappingOf(tool: string, input: JsonObject): Builtin.Mapping | undefined
  deny(reason: string): JsonObject
  /** Has the tool run with `input`, or is `undefined` if the agent cannot be told to. */
  edit(input: JsonObject, sent: JsonObject, takeNotice: () => string | undefined): JsonObject | undefined
  /** The tool's result, as its model would read it. */
  textOf(event: Event): string
  /** Shows the model `text` in place of the result, where there is one, and adds the notice. */
  amend(event: Event, text: string | undefined, notice: string | undefined): JsonObject
}

const among = (tools: Readonly<Record<string, Builtin.Mapping>>) => (tool: string) =>
  Object.hasOwn(tools, tool) ? tools[tool] : undefined

const specific = (hookEventName: string | undefined, fields: JsonObject): JsonObject => ({
  hookSpecificOutput: { hookEventName, ...fields }
})

const denyPermission = (reason: string): JsonObject =>
  specific("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: reason })

const withContext = (event: Event, notice: string | undefined): JsonObject =>
  notice === undefined ? {} : specific(event.hook_event_name, { additionalContext: notice })

/** The text of a string, or of MCP's content blocks, or else JSON. */
const plainText = (response: unknown): string => {
  const blocks = isObject(response) ? response.content : response
  const texts = Array.isArray(blocks) ? blocks.flatMap((block) => objectOrEmpty(block).text ?? []) : []
  return texts.length > 0 ? texts.map(asText).join("\n") : asText(response ?? "")
}

const claudeTools = among({
  Bash: Builtin.shell("command"),
  PowerShell: Builtin.powerShell("command"),
  Read: Builtin.read("file_path"),
  Write: Builtin.write("file_path"),
  Edit: Builtin.write("file_path"),
  MultiEdit: Builtin.write("file_path"),
  NotebookEdit: Builtin.write("notebook_path"),
  WebFetch: Builtin.fetch("url")
})

const claudeText = ({ tool_response: response, error }: Event): string => {
  const { stdout, stderr, file, result } = objectOrEmpty(response)
  if (typeof stdout === "string") return [stdout, stderr].filter(Boolean).map(asText).join("\n")
  const text = [error, objectOrEmpty(file).content, result].find((each) => typeof each === "string")
  return text ?? plainText(response)
}

/** The value with every text replaced, but for the tags that tell its shape. */
const filledWith = (text: string, value: unknown, key = ""): unknown => {
  if (typeof value === "string") return /^(type|mode|status)$/.test(key) ? value : text
  if (Array.isArray(value)) return []
  if (!isObject(value)) return value
  return mapValues(value, (each, name) => filledWith(text, each, name))
}

/** Claude Code ignores a replacement that lacks the shape of the tool's own result. */
const claudeOutput = ({ tool_name, tool_response: response }: Event, text: string): unknown => {
  if (!isObject(response) || tool_name.startsWith("mcp__")) return text
  const { stdout, file, result } = response
  if (typeof stdout === "string") return { ...response, stdout: text, stderr: "", isImage: false }
  if (isObject(file)) {
    const numLines = text.split("\n").length
    const { filePath = "", startLine = 1, totalLines = numLines } = file
    return { type: "text", file: { filePath, content: text, numLines, startLine, totalLines } }
  }
  if (typeof result === "string") return { ...response, result: text }
  const edited = tryParseJson(text)
  const hasShape = isObject(edited) && Object.keys(response).every((key) => key in edited)
  return hasShape ? edited : filledWith(text, response)
}

const claudeCode: Dialect = {
  events: ["PreToolUse", "PostToolUse", "PostToolUseFailure"],
  mappingOf: (tool, input) => claudeTools(tool === "Monitor" && "command" in input ? "Bash" : tool),
  deny: denyPermission,
  edit: (updatedInput, _, takeNotice) => specific("PreToolUse", { updatedInput, additionalContext: takeNotice() }),
  textOf: claudeText,
  amend: (event, text, notice) => {
    if (text === undefined) return withContext(event, notice)
    if (event.hook_event_name === "PostToolUseFailure") {
      const systemMessage = "A Signalbox rule changed the output of a failed tool, but Claude Code showed the original."
      return { ...withContext(event, notice), systemMessage }
    }
    return specific("PostToolUse", { updatedToolOutput: claudeOutput(event, text), additionalContext: notice })
  }
}

const asReason = (...texts: ReadonlyArray<string | undefined>): string => texts.filter(Boolean).join("\n") || "(empty)"

const codex: Dialect = {
  events: ["PreToolUse", "PostToolUse"],
  mappingOf: among({
    Bash: Builtin.shell("command"),
    apply_patch: Builtin.patch("command"),
    view_image: Builtin.read("path")
  }),
  deny: denyPermission,
  // Codex takes a new input only together with "allow". Without it, the original runs.
  edit: () => undefined,
  textOf: ({ tool_response }) => plainText(tool_response),
  amend: (event, text, notice) =>
    text === undefined ? withContext(event, notice) : { decision: "block", reason: asReason(text, notice) }
}

const geminiTools = among({
  run_shell_command: (process.platform === "win32" ? Builtin.powerShell : Builtin.shell)("command"),
  read_file: Builtin.read("file_path"),
  write_file: Builtin.write("file_path"),
  replace: Builtin.write("file_path"),
  web_fetch: Builtin.fetchByPrompt("prompt")
})

const gemini: Dialect = {
  events: ["BeforeTool", "AfterTool"],
  mappingOf: (tool, input) => (tool === "web_fetch" && !("prompt" in input) ? Builtin.fetch("url") : geminiTools(tool)),
  deny: (reason) => ({ decision: "deny", reason }),
  // The new input is merged into the old, so it cannot remove a field.
  edit: (input, sent) =>
    Object.keys(sent).every((key) => key in input) ? specific("BeforeTool", { tool_input: input }) : undefined,
  textOf: ({ tool_response }) => plainText(objectOrEmpty(tool_response).llmContent ?? tool_response),
  amend: (event, text, notice) =>
    text === undefined ? withContext(event, notice) : { decision: "deny", reason: asReason(text, notice) }
}

const opencode: Dialect = {
  events: ["PreToolUse", "PostToolUse"],
  mappingOf: among({
    bash: Builtin.shell("command"),
    read: Builtin.read("filePath"),
    write: Builtin.write("filePath"),
    edit: Builtin.write("filePath"),
    multiedit: Builtin.write("filePath"),
    apply_patch: Builtin.patch("patchText"),
    patch: Builtin.patch("patchText"),
    webfetch: Builtin.fetch("url")
  }),
  deny: (reason) => ({ decision: "deny", reason }),
  edit: (input) => ({ input }),
  textOf: ({ tool_response, error }) => plainText(error ?? tool_response),
  amend: (_, output, notice) => ({ output, notice })
}

export const dialects: Readonly<Record<AgentId, Dialect>> = { "claude-code": claudeCode, codex, gemini, opencode }
