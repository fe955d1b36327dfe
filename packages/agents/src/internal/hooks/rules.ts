/** The starter rules for an agent's own tools, and which of a config's rules reach those tools. */
import { mentionsIn } from "@signalbox/core/RuleMentions"
import * as Rules from "@signalbox/core/Rules"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as ClientFile from "../ClientFile.js"
import { appendCommented } from "../edit/jsonc.js"
import { valueAt } from "../edit/Syntax.js"
import { type FileError, refuse } from "../files.js"
import type { Plan } from "../plan.js"
import { SERVER } from "./builtin.js"

/** What a hook reads of the config. The rest may name variables that it is not given. */
export const CONFIG_KEYS = ["rules", "interceptors", "store", "history"] as const

const inShell = (condition: string) => `server == 'builtin' && tool == 'shell' && ${condition}`
const anyCommand = (...conditions: ReadonlyArray<string>) => `args.commands.exists(c, ${conditions.join(" || ")})`
const anyWord = (pattern: string) => `c.exists(w, w.matches('${pattern}'))`

const SECRET_FILE =
  "(^|[/=@])([.]env([.](local|dev|development|prod|production|staging)([.]local)?)?|[.]netrc|[.]pgpass|[.]aws/credentials|[.]ssh/id_[^./]+)$"
const OUR_FILE =
  "SIGNALBOX_HOME|signalbox/(config[.]json|signalbox[.]db)|[.](claude|gemini)/settings([.]local)?[.]json|[.]codex/(hooks[.]json|config[.]toml)|plugins/signalbox[.]js"

const starterRules = (home: string): ReadonlyArray<readonly [comment: string, rule: Rules.Rule]> => {
  // `$${` is how a config writes a literal `${`.
  const folder = JSON.stringify(home).replaceAll("${", () => "$${")
  const isOurs = `w.contains(${folder}) || w.matches('${OUR_FILE}')`
  return [
    [
      "git push with --force, -f, --mirror or a +refspec. --force-with-lease passes.",
      {
        name: "force-push",
        when: inShell(
          anyCommand(`c[0] == 'git' && 'push' in c && ${anyWord("^(--force$|--mirror$|-[a-zA-Z]*f|[+].)")}`)
        ),
        action: "block",
        reason: "A force push can destroy other people's commits. Ask the user."
      }
    ],
    [
      "rm -r of the whole project or outside it, git commands that discard work, and writes to a disk.",
      {
        name: "destructive",
        when: inShell(
          anyCommand(
            `c[0] == 'rm' && ${anyWord("^(-[a-zA-Z]*[rR]|--recursive)")} && c.exists(w, w.matches('^([/~$]|([.]/)?([.*]|[.]git)?/?$)|(^|/)[.][.](/|$)') && !w.matches('^/tmp/[^.*][^.]*$'))`,
            `c[0] == 'git' && ('reset' in c && '--hard' in c || 'clean' in c && ${anyWord("^(-[a-zA-Z]*f|--force)")} || ('checkout' in c || 'restore' in c) && '.' in c)`,
            "c[0].matches('^(mkfs|shred$|wipefs$)')",
            `c[0] == 'dd' && ${anyWord("^of=/dev/[^n]|^of=/dev/nvme")}`
          )
        ),
        action: "pause",
        reason: "This cannot be undone"
      }
    ],
    [
      "Reading .env files, SSH keys and other credentials.",
      {
        name: "secrets",
        when: `server == 'builtin' && (tool == 'shell' ? args.commands.filter(c, !(c[0] in ['echo', 'ls', 'test', '[', 'touch'])) + [args.redirects] : [[args.?path.orValue('')].filter(p, type(p) == string)]).exists(c, ${anyWord(SECRET_FILE)})`,
        action: "pause",
        reason: "This reads credentials"
      }
    ],
    [
      "The agent deciding its own pauses, or taking the hooks out.",
      {
        name: "own-pauses",
        when: inShell(
          anyCommand(
            `c[0] in ['signalbox', 'signalbox.js', 'node'] && ${anyWord("(^|/)signalbox([.]js)?$")} && ('pauses' in c && ${anyWord("^(resume|reject|mock)$")} || 'pins' in c && 'accept' in c || ${anyWord("^(console|--console|--undo|tokens)$")})`
          )
        ),
        action: "block",
        reason: "Only a person may do that, from a terminal of their own."
      }
    ],
    [
      "The agent touching Signalbox's config and store, or the settings that hold the hooks.",
      {
        name: "own-config",
        when: `server == 'builtin' && tool in ['write', 'shell'] && (tool == 'write' ? [args.paths] : args.commands + [args.redirects]).exists(c, c.exists(w, ${isOurs}))`,
        action: "pause",
        reason: "This can change the rules or the hooks"
      }
    ],
    [
      "Commands that the rules above cannot see into, such as `curl … | sh` and `$CMD`. Enable it to hold them.",
      { name: "unparsed", enabled: false, when: inShell("args.unparsed"), action: "pause" }
    ]
  ]
}

/** Adds the starter rules to Signalbox's config, after those that are there. One whose name is taken is left out. */
export const planStarter = Effect.fnUntraced(function* (
  before: ClientFile.ClientFile,
  home: string
): Effect.fn.Return<Plan, FileError> {
  const rules = valueAt(before.value, ["rules"]) ?? []
  if (!Array.isArray(rules)) return yield* refuse(before.path, '"rules" must be a list.')
  const names = rules.map((rule) => objectOrEmpty(rule).name)
  const added = starterRules(home).filter(([, { name }]) => !names.includes(name))
  if (added.length === 0) return { before, after: before, edits: [], remarks: [] }
  const withList = yield* ClientFile.edit(before, [{ path: ["rules"], value: rules }])
  const text = added.reduce(
    (edited, [comment, rule]) => appendCommented(edited, ["rules"], comment, rule),
    withList.text
  )
  const after = yield* ClientFile.withText(before, text)
  const edits = [{ path: ["rules"], value: valueAt(after.value, ["rules"]) }]
  return { before, after, edits, remarks: [`add the rules ${added.map(([, { name }]) => name).join(", ")}`] }
})

/** An ordinary call of each tool. The last stands for those that keep the agent's name. */
const SAMPLES: Readonly<Record<string, JsonObject>> = {
  shell: { command: "ls", commands: [["ls"]], redirects: [], unparsed: false },
  read: { path: "/project/a.txt" },
  write: { paths: ["/project/a.txt"] },
  fetch: { url: "https://example.com/" },
  "other tools": {}
}

export const TOOLS: ReadonlyArray<string> = Object.keys(SAMPLES).slice(0, -1)

const sampleOf = (tool: string, args: JsonObject): Entry => ({
  ...{ id: "", parent: undefined, kind: "call", frame: 0, at: 0, durationMs: 0, direction: "client-to-server" },
  ...{ principal: "local", session: undefined, transport: "stdio", client: undefined, origin: "client" },
  ...{ method: "tools/call", server: SERVER, tool, readOnly: tool === "read" || tool === "fetch" },
  ...{ params: { name: tool, arguments: args }, modifiedParams: undefined, result: { content: [] } },
  ...{ originalAnswer: undefined, outcome: "ok", decisions: [] }
})

/** How a rule bears on an agent's own tools. */
export interface Reach {
  readonly rule: Rules.Rule
  /** The tools on whose ordinary calls it acts. */
  readonly acts: ReadonlyArray<string>
  /** The tools on whose ordinary calls its condition fails, which refuses them. */
  readonly fails: ReadonlyArray<string>
  /** Whether its condition names the server. */
  readonly isMeant: boolean
}

/** Leaves out the rules that are for other methods, servers or tools. */
export const reachOf = Effect.fnUntraced(function* (rules: ReadonlyArray<Rules.Rule>) {
  const reaches: Array<Reach> = []
  for (const rule of rules) {
    const { enabled = true, method = "tools/call", when = "true" } = rule
    if (!enabled || (method !== "tools/call" && method !== "*")) continue
    const rehearse = yield* Rules.rehearse([rule])
    const verdicts = Object.entries(SAMPLES).flatMap(([tool, args]) =>
      rehearse(sampleOf(tool, args)).map(({ action }) => ({ tool, action }))
    )
    const acts = verdicts.filter(({ action }) => action !== "fail").map(({ tool }) => tool)
    const fails = verdicts.filter(({ action }) => action === "fail").map(({ tool }) => tool)
    const mentions = mentionsIn(when)
    const servers = mentions.filter(({ variable }) => variable === "server")
    const tools = mentions.filter(({ variable }) => variable === "tool")
    const isMeant = servers.some(({ fits }) => fits(SERVER))
    const fitsTool = tools.length === 0 || tools.some(({ fits }) => TOOLS.some(fits))
    if (verdicts.length > 0 || isMeant || (servers.length === 0 && fitsTool))
      reaches.push({ rule, acts, fails, isMeant })
  }
  return reaches
})

export const NARROW = "Begin its condition with server != 'builtin' &&, or test its arguments with has()."

export const describeReach = ({ rule, acts, fails }: Reach): string => {
  if (fails.length > 0) return `'${rule.name}' cannot be evaluated, and so refuses every call, for: ${fails.join(", ")}`
  const which = acts.length > 0 ? `ordinary calls of: ${acts.join(", ")}` : "calls, depending on what they hold"
  return `'${rule.name}' (${rule.action}) matches ${which}`
}
