import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import { UsageError } from "@signalbox/runtime/Failure"
import { flags } from "@signalbox/runtime/ServeFlags"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import * as Flags from "../Flags.js"

const options = {
  ...Record.map(flags, ([value, description], name) => Flags.text(name, value, description)),
  env: Flags.list("env", ...flags.env),
  headers: Flags.list("headers", ...flags.headers),
  console: Flags.toggle(
    "console",
    "With --port, also serve the console and print its link. With auth it is always served"
  )
}

const command = Args.text({ name: "-- command" }).pipe(
  Args.withDescription("Proxy this one server and nothing else: the same names, and no tools added"),
  Args.repeated
)

export const serve = Command.make("serve", { ...options, command }, (args) =>
  Effect.gen(function* () {
    if (args.command.length > (yield* Flags.AfterDashes).length) {
      const fix = "A config goes after --config, a port after --port, and a server's command after --."
      return yield* new UsageError({ message: `Unexpected argument '${args.command[0]}'. ${fix}` })
    }
    const run = yield* Effect.promise(() => import("./run.js"))
    yield* run.serve(args)
  })
).pipe(Command.withDescription("Serve MCP, on stdio or on a port"))
