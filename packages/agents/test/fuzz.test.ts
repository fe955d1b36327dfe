/** What agents send their hooks, and what people keep in agents' files. */
import { expect, it } from "@effect/vitest"
import * as ExternalCall from "@signalbox/core/ExternalCall"
import * as Rules from "@signalbox/core/Rules"
import * as Services from "@signalbox/core/Services"
import { isObject } from "@signalbox/shared/Json"
import { shellWord } from "@signalbox/shared/Quoting"
import { Effect, Either, FastCheck, Layer } from "effect"
import { stringify as toToml } from "smol-toml"
import { fuzzText, piecesOf } from "../../core/test/fuzzText.js"
import { mutantsOf, runs, soupOf } from "../../core/test/mutants.js"
import { type Client, clients } from "../src/Clients.js"
import { agentIds } from "../src/HookClient.js"
import * as ClientFile from "../src/internal/ClientFile.js"
import { diff } from "../src/internal/diff.js"
import * as Builtin from "../src/internal/hooks/builtin.js"
import { dialects } from "../src/internal/hooks/dialects.js"
import * as Judge from "../src/internal/hooks/judge.js"
import { parseShell } from "../src/internal/hooks/shell.js"
import { plan } from "../src/internal/plan.js"

const shellPieces = piecesOf(
  "sudo env -S sh -c eval find -exec xargs su watch - -- -u x=1 ; && | & < > << <<< <( ( ) (( )) [[ ]] [ { } $ $( $(( ${ $' ` ' \" \\ # * , .. if then fi for do done case in esac EOF"
)

fuzzText("shell commands", {
  pieces: shellPieces,
  samples: [
    "cd app && sudo -u ann env A=1 sh -c 'rm -r \"$(ls)\"' 2>&1 | tail",
    "bash <<EOF\nfor f in a{1,2}; do echo $((f + 1)) `id`; done\nEOF\n",
    "find . -exec /bin/rm {} ; case $a in b) [[ -f c ]] ;; esac"
  ],
  read: (text) => expect(parseShell(text).commands.filter((words) => words.length === 0)).toEqual([])
})

it("finds quoted words again, also through a shell", () => {
  const words = FastCheck.array(soupOf(shellPieces, 4), { maxLength: 4 })
  const property = FastCheck.property(words, (args) => {
    const line = ["tool", ...args].map(shellWord).join(" ")
    expect(parseShell(line)).toEqual({ commands: [["tool", ...args]], redirects: [], unparsed: false })
    expect(parseShell(`sudo sh -c ${shellWord(line)}`).commands.at(-1)).toEqual(["tool", ...args])
  })
  FastCheck.assert(property, runs(200))
})

fuzzText("patches and prompts", {
  pieces: piecesOf("*** Add Update File: Move to: :// / ."),
  samples: ["*** Begin Patch\n*** Update File: a\n*** Move to: b\n", "See http://a.test"],
  read: (text) => [Builtin.patch, Builtin.fetchByPrompt].map((mapping) => mapping("field").toArgs(text, "/p"))
})

const rules: ReadonlyArray<Rules.Rule> = [
  { name: "edit", when: "tool == 'shell'", action: "modify", args: { command: "pwd" } },
  { name: "hide", phase: "response", action: "redact", patterns: ["[a-z]"] }
]

const shells = { "claude-code": "Bash", codex: "Bash", gemini: "run_shell_command", opencode: "bash" }
const responses = [
  { stdout: "a", stderr: "b" },
  { file: { content: "a", filePath: "b" } },
  { content: [{ type: "text", text: "a" }], error: "b" },
  { llmContent: [{ text: "a" }] }
]

it.scoped.each(agentIds)("answers or refuses whatever %s sends its hook", (agent) =>
  Effect.gen(function* () {
    const services = yield* Layer.build(Layer.provideMerge(Rules.layer(rules), Services.layerMemory))
    const judge = yield* Judge.make(
      yield* Effect.provide(
        ExternalCall.make(() => undefined),
        services
      )
    )
    const before = {
      session_id: "s",
      cwd: "/p",
      tool_name: shells[agent],
      tool_use_id: "1",
      tool_input: { command: "ls" }
    }
    const after = { ...before, hook_event_name: dialects[agent].events[1] }
    const events = [
      ...mutantsOf(before),
      ...responses.flatMap((tool_response) =>
        mutantsOf({ tool_response, error: null }, 10).map((rest) => ({ ...after, ...rest }))
      )
    ]
    // Any other tool would have the hook look for the agent's files.
    for (const event of events.filter(
      ({ tool_name }) => typeof tool_name !== "string" || tool_name === shells[agent]
    )) {
      const verdict = yield* Effect.either(
        judge({ agent, input: JSON.stringify(event), cwd: "/p", env: {}, millis: 1000 })
      )
      expect(Either.match(verdict, { onLeft: ({ _tag }) => _tag === "CommandError", onRight: isObject })).toBe(true)
    }
  })
)

const wishes = {
  machine: { platform: "linux", userHome: "/nowhere", project: "/nowhere/p", env: {} },
  installation: { node: process.execPath, script: "signalbox.js", home: "/nowhere/.signalbox" },
  variables: ["KEY"],
  wrap: true,
  open: []
} as const

/** Plans `init` for the file, and shows the change. An edit that does not read back as it was meant is refused. */
const planFor = (client: Client, text: string) =>
  Effect.runSync(
    ClientFile.fromBytes(
      { client, path: "file", syntax: client.id === "codex" ? "toml" : "jsonc" },
      Buffer.from(text)
    ).pipe(
      Effect.flatMap((file) => plan(file, wishes)),
      Effect.map(({ before, after }) => diff(before, after)),
      Effect.either
    )
  )

const clientNamed = (id: string) => clients.find((client) => client.id === id) as Client

const servers = {
  program: { command: "x", args: ["--token", "a"], env: { A: "b" } },
  remote: { url: "https://a.test", headers: { Authorization: "a" }, env_http_headers: { Key: "KEY" } },
  listed: { command: ["x", "y"] },
  signalbox: { command: "node", args: ["signalbox.js", "serve", "--home"], env_vars: ["A"], tools: { chat: {} } }
}

it.each(["claude-code", "codex"])("plans or refuses whatever is in a file of %s", (id) => {
  const client = clientNamed(id)
  for (const [name, entry] of Object.entries(servers)) {
    for (const value of mutantsOf({ [client.key]: { [name]: entry } }, 5)) {
      // TOML has no null.
      const text =
        id === "codex"
          ? Either.getOrElse(
              Either.try(() => toToml(value)),
              () => ""
            )
          : JSON.stringify(value, null, 2)
      expect(
        Either.match(planFor(client, text), { onLeft: ({ _tag }) => _tag === "FileError", onRight: Array.isArray })
      ).toBe(true)
    }
  }
})

fuzzText("an agent's JSONC", {
  pieces: piecesOf('{ } [ ] " , : \\ // /* */ "a":1, "mcpServers": "args": "command":"x" "__proto__": token= ${ --key'),
  samples: [
    '{\n  // Mine\n  "mcpServers": {\n    "a": { "command": "x", "args": ["1", /* 2 */], "env": { "KEY": "b" } },\n  }\n}\n'
  ],
  read: (text) => planFor(clientNamed("claude-code"), text),
  share: 0.5
})

fuzzText("an agent's TOML", {
  pieces: piecesOf(
    '{ } [ ] [[ ]] " \' """ , . = \\ # a=1 mcp_servers args command __proto__ 1979-05-27 inf 99999999999999999999'
  ),
  samples: ['# Mine\n[mcp_servers.a]\ncommand = "x"\nargs = [\n  "1", # 2\n]\nenv = { KEY = "b" }\n\n[other]\nb = 1\n'],
  read: (text) => planFor(clientNamed("codex"), text),
  share: 0.5
})
