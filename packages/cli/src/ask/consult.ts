/** One consultation from the command line: a client of the configured server, in the same process. */
import { existsSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import * as Path from "node:path"
import { pathToFileURL } from "node:url"
import type * as Client from "@signalbox/core/Client"
import { LocalCaller } from "@signalbox/models/LocalCaller"
import { topOf } from "@signalbox/models/Reports"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { compose } from "@signalbox/runtime/compose"
import { connectWith } from "@signalbox/runtime/connect"
import { CommandError } from "@signalbox/runtime/Failure"
import { GivesHandles } from "@signalbox/runtime/Models"
import { Settings } from "@signalbox/runtime/Settings"
import { type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import { version } from "@signalbox/shared/version"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Mailbox from "effect/Mailbox"
import * as Log from "../Log.js"
import * as Output from "../Output.js"
import * as Terminal from "../Terminal.js"

/** The top of the repository that the command runs in. One that is the home folder holds far more than a project. */
export const projectFolder = (): string => {
  const here = realpathSync(process.cwd())
  const top = topOf(here)
  const isHome = existsSync(homedir()) && top === realpathSync(homedir())
  return top === undefined || isHome ? here : top
}

/** A path is typed from where the command runs, and the server reads it from the project's top. */
export const entryOf = (typed: string): string => (/^(?:!|~|file:)/.test(typed) ? typed : Path.resolve(typed))

/** Streamed text has not passed the rules, so it is shown only where none of them could change an answer. */
const mayStream = Effect.gen(function* () {
  const settings = yield* Settings
  const { interceptors = [], rules = [] } = yield* settings.current
  const judgesAnswers = rules.some(
    ({ action, enabled, phase }) => enabled !== false && (phase === "response" || action === "redact")
  )
  return process.stdout.isTTY === true && interceptors.length === 0 && !judgesAnswers
})

export interface Consultation {
  readonly tool: string
  readonly args: (client: Client.Service) => Effect.Effect<JsonObject, unknown>
  readonly input?: Buffer | undefined
  /** What a terminal shows of each piece of a model's answer, as it is written. */
  readonly live?: ((model: string, text: string) => string) | undefined
}

export interface Consulted {
  readonly answer: string
  /** The notes, the receipt and the cost. */
  readonly footer: string
  readonly fields: JsonObject
  /** What the terminal has shown already. */
  readonly streamed: string
}

/** Prints the pieces until they end. Between lines, it shows what is being waited for. */
const printLive = Effect.fnUntraced(function* (pieces: Mailbox.ReadonlyMailbox<string>, status: () => string) {
  let streamed = ""
  const isMidLine = () => streamed !== "" && !streamed.endsWith("\n")
  for (let isDone = false; !isDone; ) {
    const [taken, done] = yield* isMidLine() ? pieces.takeAll : Terminal.withProgress(status)(pieces.takeAll)
    const text = streamed === "" ? [...taken].join("").trimStart() : [...taken].join("")
    yield* Output.write(text)
    streamed += text
    isDone = done
  }
  if (isMidLine()) yield* Output.write("\n")
  return streamed
})

const textOf = ({ content }: Mcp.CallToolResult): string =>
  content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n")

const FOOTER = "\n\n---\n"

/** Interrupting it cancels the call, which closes the request to the provider. */
export const consult = Effect.fnUntraced(function* ({
  args,
  input,
  live,
  tool
}: Consultation): Effect.fn.Return<Consulted, unknown, Settings> {
  const pieces = yield* Mailbox.make<string>()
  const streams = live !== undefined && (yield* mayStream)
  const onText = streams ? (model: string, text: string) => void pieces.unsafeOffer(live(model, text)) : undefined
  let status = "Reading the files"
  const onProgress = ({ message = status }: Mcp.Progress) =>
    Effect.sync(() => {
      status = message
    })

  const printing = yield* Effect.fork(printLive(pieces, () => status))
  const result = yield* Effect.gen(function* () {
    const client = yield* connectWith({
      clientInfo: { name: `signalbox ${tool === "chat" ? "ask" : tool}`, version },
      roots: Effect.succeed([{ uri: pathToFileURL(projectFolder()).href }])
    })
    return yield* client.callTool(tool, yield* args(client), { onProgress })
  }).pipe(
    Effect.scoped,
    Effect.provide(compose()),
    Effect.provideService(GivesHandles, false),
    Effect.provideService(LocalCaller, { input, onText }),
    Log.quietly,
    Effect.ensuring(Effect.zipRight(pieces.end, Fiber.await(printing)))
  )

  const text = textOf(result)
  if (result.isError) return yield* new CommandError({ message: text })
  const end = text.includes(FOOTER) ? text.lastIndexOf(FOOTER) : text.length
  return {
    answer: text.slice(0, end),
    footer: text.slice(end + FOOTER.length),
    fields: objectOrEmpty(result.structuredContent),
    streamed: yield* Fiber.join(printing)
  }
})
