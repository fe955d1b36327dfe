import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import * as Flags from "../Flags.js"
import { flags } from "./flags.js"

const options = Record.map(flags, ([value, description], name) => Flags.text(name, value, description))

const command = Args.text({ name: "-- command" }).pipe(
  Args.withDescription("Front this one server and nothing else: the same names, and no tools added"),
  Args.repeated
)

export const serve = Command.make("serve", { ...options, command }, (args) =>
  Effect.flatMap(
    Effect.promise(() => import("./run.js")),
    (run) => run.serve(args)
  )
).pipe(Command.withDescription("Serve MCP, on stdio or on a port"))
