import * as Command from "@effect/cli/Command"
import * as Options from "@effect/cli/Options"
import { clients } from "@signalbox/agents/Clients"
import * as Effect from "effect/Effect"
import * as Flags from "../Flags.js"

const initOptions = {
  home: Flags.home,
  wrap: Flags.toggle(
    "wrap",
    "Also wrap the agents' MCP servers, so that rules and history cover them. Their tools keep their names"
  ),
  hooks: Flags.toggle(
    "hooks",
    "Instead, add the hook that brings an agent's own tools, such as its shell, under the rules"
  ),
  starterRules: Flags.toggle(
    "starter-rules",
    "Add the hook, and rules against force pushes, destructive commands and reading secrets"
  ),
  yes: Options.withAlias(Flags.toggle("yes", "Make the changes without asking"), "y"),
  dryRun: Flags.toggle("dry-run", "Only show the changes"),
  undo: Flags.toggle("undo", "Take back what init did to this project's and your own files. With --hooks, only those"),
  client: Flags.list("client", "NAME,...", `Only these clients: ${clients.map(({ id }) => id).join(", ")}`),
  scope: Options.choice("scope", ["project", "user"] as const).pipe(
    Options.withDescription("Only the project's files, or only your own"),
    Flags.optional
  ),
  public: Flags.list("public", "NAME,...", "Wrap, and count these remote servers as needing no sign-in")
}

const initDescription = `Add Signalbox to your agents' MCP configs.
It finds this project's files and your own, shows a diff and asks before it writes. Keys are passed by name.

  signalbox init
  signalbox init --wrap --client claude-code,codex --yes
  signalbox init --hooks
  signalbox init --undo`

export const init = Command.make("init", initOptions, (args) =>
  Effect.flatMap(
    Effect.promise(() => import("./init.js")),
    (run) => run.init(args)
  )
).pipe(Command.withDescription(initDescription))

const doctorOptions = {
  ...Flags.source,
  json: Flags.json,
  wrapped: Flags.toggle("wrapped", "Also start the wrapped servers in your agents' files, the project's included"),
  online: Flags.toggle(
    "online",
    "Also fetch the OAuth issuer's keys, and send one short, billed prompt to each configured provider"
  )
}

const doctorDescription = `Check the setup, and say how to fix what is wrong.
It checks Node, the config, the store, keys, rules, your agents' files and hooks, and starts each configured server.
It exits with 1 on a fault.`

export const doctor = Command.make("doctor", doctorOptions, (args) =>
  Effect.flatMap(
    Effect.promise(() => import("./doctor.js")),
    (run) => run.doctor(args)
  )
).pipe(Command.withDescription(doctorDescription))
