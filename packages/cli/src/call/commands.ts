import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import { frontOf, Launch } from "@signalbox/runtime/Launch"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Flags from "../Flags.js"

const words = Args.text({ name: "tool args" }).pipe(
  Args.withDescription("The tool, then its arguments: NAME=VALUE pairs, a JSON object, or - for JSON on stdin"),
  Args.repeated
)

const args = Flags.text("args", "JSON", "The arguments, as a JSON object")

const description = `Call a tool as an agent would, or list the tools.
The call passes the configured rules and is kept in the history. With -- COMMAND, it goes to that server instead.

  signalbox call
  signalbox call chat --help
  signalbox call chat instructions="Is this safe?" context=src/auth.ts context=src/db.ts
  signalbox call echo '{"message": "hi"}' -- node server.js`

export const call = Command.make("call", { ...Flags.source, json: Flags.json, ...Flags.front, args, words }, (given) =>
  Effect.gen(function* () {
    const command = yield* Flags.AfterDashes
    const [tool, ...rest] = Arr.dropRight(given.words, command.length)
    const { callTool, describeTool, listTools } = yield* Effect.promise(() => import("./run.js"))
    const onTool = (yield* Flags.ToolHelp)
      ? describeTool
      : (name: string) => callTool(name, [...Arr.fromNullable(given.args), ...rest], given.json)
    const work = tool === undefined ? listTools(given.json) : onTool(tool)
    yield* Effect.provideService(work, Launch, { front: yield* frontOf({ ...given, command }) })
  }).pipe(Flags.withSettings(given))
).pipe(Command.withDescription(description))
