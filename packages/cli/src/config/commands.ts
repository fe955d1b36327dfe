import { existsSync } from "node:fs"
import * as Command from "@effect/cli/Command"
import { jsonSchema } from "@signalbox/runtime/Config"
import { checkRoots } from "@signalbox/runtime/FileContext"
import * as Home from "@signalbox/runtime/Home"
import { checkRules } from "@signalbox/runtime/Interception"
import { checkModels } from "@signalbox/runtime/Models"
import { Settings } from "@signalbox/runtime/Settings"
import * as Effect from "effect/Effect"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"

const check = Command.make("check", Flags.source, (source) =>
  Effect.flatMap(Effect.zipRight(Effect.all([checkRules, checkRoots, checkModels]), Settings), ({ file = "" }) =>
    Output.print(existsSync(file) ? `${file} is valid.` : `There is no ${file}, so the defaults apply.`)
  ).pipe(Flags.withSettings(source))
).pipe(Command.withDescription("Check the config's syntax, keys, values, variables, rules and models. Starts nothing"))

const path = Command.make("path", { home: Flags.home }, ({ home }) =>
  Output.print(Home.configFile(Home.locate(home)))
).pipe(Command.withDescription("Print where the default config file is"))

const schema = Command.make("schema", {}, () => Output.json(jsonSchema())).pipe(
  Command.withDescription("Print the config's JSON Schema, for editors")
)

export const config = Command.make("config").pipe(
  Command.withDescription("Check the config file, find it, or print its JSON Schema"),
  Command.withSubcommands([check, path, schema])
)
