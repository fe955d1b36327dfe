/** What consulting through any coding agent takes: an empty folder, one prompt on stdin, and JSON lines on stdout. */
import { hash } from "node:crypto"
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Adapter from "../../Adapter.js"
import type { Blueprint } from "../../Blueprint.js"
import { type Capabilities, type Effort, textOnly } from "../../Capabilities.js"
import type { Message } from "../../Message.js"
import { type AdapterError, ProviderError } from "../../ModelError.js"
import * as Parameters from "../../Parameters.js"
import type { AgentOptions } from "../../ProviderOptions.js"
import * as Usage from "../../Usage.js"
import { badResponse, classify, Fault, toError } from "../common/fault.js"
import { type Json, object, parse } from "../common/json.js"
import { variable } from "../common/settings.js"

type Env = Readonly<Record<string, string>>

/** Runs a program to its end, without the variables that hold keys. Interruption ends it and all that it started. */
export type Run = <E>(
  program: Omit<Launch, "files" | "notices"> & {
    readonly command: string
    readonly cwd: string
    readonly input: string
  },
  onLine: (line: string) => Effect.Effect<void, E>
) => Effect.Effect<{ readonly code: number | null; readonly complaint: string }, E | { readonly message: string }>

export interface Question {
  readonly system: string
  readonly model: Blueprint
  readonly effort: Effort | undefined
  readonly url: string | undefined
  /** The variables that the agent gets besides those of its `Launch`. */
  readonly env: Env
  /** Where the `files` will be. The agent runs in another folder. */
  readonly folder: string
}

export interface Launch {
  readonly args: ReadonlyArray<string>
  readonly env: Env
  /** Their contents, by name. */
  readonly files?: Readonly<Record<string, string>>
  readonly notices?: ReadonlyArray<string>
}

/** What one line of an agent's output means. */
export interface Heard {
  /** A piece of the answer, as it is written. */
  readonly piece?: string
  /** The answer, unless a later line has one. */
  readonly text?: string
  readonly usage?: Usage.Usage
  /** Set by the line that ends the turn well. */
  readonly stopReason?: Adapter.StopReason
  readonly fault?: Fault
}

export interface Agent {
  readonly provider: "codex" | "claude-code"
  readonly command: string
  /** The command that signs the user in. */
  readonly signIn: string
  /** The variable that moves the folder with its sign-in. */
  readonly homeVariable: string
  /** The release with which it was shown that the agent can read and run nothing. */
  readonly tested: string
  readonly capabilities: Capabilities
  readonly models: ReadonlyArray<Blueprint>
  readonly launch: (question: Question) => Launch
  readonly read: (event: Json) => Heard
}

/** An agent has its own limit on a reply. This much of the window is kept for it. */
export const capabilitiesOf = (contextWindow: number): Capabilities => ({
  ...textOnly,
  contextWindow,
  maxOutputTokens: 32_000,
  supportsMaxTokens: false
})

/** A model of the catalogue, as an agent offers it. The user's plan pays, so it has no price by the token. */
export const through = (provider: string, base: Capabilities, model: Blueprint): Blueprint => {
  const { reasoningEfforts } = model.capabilities
  return {
    id: `${provider}/${model.id}`,
    apiName: model.id,
    description: model.description,
    capabilities: {
      ...base,
      supportsReasoningEffort: reasoningEfforts.length > 0,
      reasoningEfforts: reasoningEfforts.filter((effort) => effort !== "none")
    },
    timeout: model.timeout,
    price: { input: 0, output: 0 }
  }
}

/** An agent reports its provider's error in words. */
export const faultOf = (message: string, status: number | undefined): Fault =>
  classify(message, status ? { status, headers: {}, now: 0 } : undefined)

/** The second guard, for a release or an administrator's settings that get past the switches. */
export const hasTools = (names: string): Fault =>
  badResponse(`the agent has tools (${names}) although they were switched off, so it was stopped`)

const textOf = (message: Message): string => {
  if (message.role === "assistant") return message.text
  if (message.role === "tool") return message.results.map(({ text }) => text).join("\n\n")
  return message.parts.flatMap((part) => (part.type === "image" ? [] : part.text)).join("\n\n")
}

const PREFACE =
  "A conversation follows, each message between tags that name its role. Reply to the last one, without such tags."

/**
 * An agent takes one message, so the history is written into it. No text can hold its own hash, so none can close its
 * tag. The preface also keeps a question that starts with `/` from being read as a command.
 */
const inOneMessage = (messages: ReadonlyArray<Message>): string => {
  const framed = messages.map((message) => {
    const text = textOf(message)
    const tag = `${message.role}-${hash("sha256", text).slice(0, 16)}`
    return `<${tag}>\n${text}\n</${tag}>`
  })
  return [PREFACE, ...framed].join("\n\n")
}

const tried = <A>(work: () => Promise<A>): Effect.Effect<A, { readonly message: string }> =>
  Effect.tryPromise({ try: work, catch: (error) => ({ message: `Cannot use the temporary folder. ${error}` }) })

const temporaryFolder = Effect.acquireRelease(
  tried(() => mkdtemp(join(tmpdir(), "signalbox-agent-"))),
  (folder) => Effect.ignore(tried(() => rm(folder, { recursive: true, force: true, maxRetries: 3 })))
)

export const adapterOf = (agent: Agent, options: AgentOptions, run: Run): Adapter.Adapter => {
  const { provider } = agent
  const command = options.command ?? agent.command
  const blame = {
    provider,
    secrets: Object.values(options.env ?? {}).filter((value) => value.length >= 8),
    settings: { key: `that the agent is signed in: run '${agent.signIn}'`, url: `models.agents.${provider}` }
  }

  const ask = Effect.fnUntraced(function* (
    prompt: Adapter.Prompt,
    effort: Effort | undefined,
    context: Adapter.CallContext
  ) {
    const home = yield* variable(agent.homeVariable)
    const env = { ...(home && { [agent.homeVariable]: home }), ...options.env }
    const folder = yield* temporaryFolder
    const launch = agent.launch({ system: prompt.system, model: context.model, effort, url: options.url, env, folder })
    const cwd = join(folder, "empty")
    yield* tried(() => mkdir(cwd))
    for (const [name, text] of Object.entries(launch.files ?? {}))
      yield* tried(() => writeFile(join(folder, name), text))

    let heard: Heard = {}
    const onLine = (line: string) =>
      Effect.suspend(() => {
        const { fault, piece, ...rest } = agent.read(object(parse(line)))
        heard = { ...heard, ...rest }
        if (fault !== undefined) return Effect.fail(fault)
        if (piece === undefined) return Effect.void
        context.received?.(piece)
        context.written?.(piece)
        return context.progress(`${context.model.id} is writing`)
      })
    const input = inOneMessage(prompt.messages)
    const ended = yield* run({ command, args: launch.args, env: { ...env, ...launch.env }, cwd, input }, onLine)

    const { stopReason, text = "", usage = Usage.zero } = heard
    if (stopReason === undefined) {
      const how = ended.code === null ? "was ended by a signal" : `exited with code ${ended.code}`
      const detail = `'${command}' ${how} without an answer. Signalbox was checked with version ${agent.tested}${ended.complaint}`
      return yield* /exceeds the maximum length/i.test(ended.complaint)
        ? new Fault({ reason: "TooLong", detail, retry: false })
        : badResponse(detail)
    }
    yield* context.billed(usage, { role: "assistant", text, toolCalls: [] })
    return { text, stopReason, usage, notices: launch.notices }
  }, Effect.scoped)

  const explain = (error: Fault | { readonly message: string }): AdapterError =>
    error instanceof Fault
      ? toError(error, blame)
      : new ProviderError({
          provider,
          reason: "Unavailable",
          message: `Provider '${provider}' cannot be asked (models.agents.${provider}). ${error.message}`
        })

  return Adapter.make({
    provider,
    parameters: Parameters.Common,
    capabilities: agent.capabilities,
    models: agent.models,
    isPersonal: true,
    generate: (prompt, params, context) => Effect.mapError(ask(prompt, params.reasoning_effort, context), explain)
  })
}
