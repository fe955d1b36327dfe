/** `signalbox init`: shows what would change, asks, and applies it. One file's failure does not stop the rest. */
import * as Init from "@signalbox/agents/Init"
import { CommandError, UsageError } from "@signalbox/runtime/Failure"
import { counted } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Output from "../Output.js"
import { confirm, hasTerminal } from "../Terminal.js"

export interface Arguments extends Init.Options {
  readonly wrap: boolean
  readonly hooks: boolean
  readonly starterRules: boolean
  readonly undo: boolean
  readonly yes: boolean
  readonly dryRun: boolean
}

const canAsk = ({ yes, dryRun }: Arguments): boolean => !yes && !dryRun && hasTerminal()

/** Asks the question, or where nobody can be asked, prints the hint and declines. */
const offer = (args: Arguments, question: string, hint: string): Effect.Effect<boolean> =>
  canAsk(args) ? confirm(question) : Effect.as(Output.note(hint), false)

const files = (count: number): string => counted(count, "file")

const STYLES = { heading: "dim", added: "green", removed: "red", context: "plain" } as const

const show = Effect.fnUntraced(function* ({ owner, path, isNew, remarks, diff }: Init.Change) {
  yield* Output.printStyled(["bold", `${owner}: ${Output.oneLine(path)}${isNew ? " (new)" : ""}`])
  for (const remark of remarks) yield* Output.print(`  * ${Output.oneLine(remark)}`)
  for (const { kind, text } of diff) yield* Output.printStyled([STYLES[kind], text])
  yield* Output.print("")
})

const showSkipped = (errors: Init.Proposal["skipped"]) =>
  Effect.forEach(errors, ({ message }) => Output.note(`Skipped ${message}`))

const agreed = Effect.fnUntraced(function* (count: number, args: Arguments) {
  if (args.dryRun) return yield* Effect.as(Output.note(`Dry run: ${files(count)} would change.`), false)
  if (args.yes || count === 0) return true
  if (!canAsk(args)) {
    const message = "Nothing was changed, because there is no terminal to ask on. Add --yes to make these changes."
    return yield* new UsageError({ message })
  }
  return (yield* confirm(`Change ${files(count)}?`)) || (yield* Effect.as(Output.note("Nothing was changed."), false))
})

const carryOut = Effect.fnUntraced(function* ({ changes, skipped, notes, advice }: Init.Proposal, args: Arguments) {
  yield* Effect.forEach(changes, show)
  yield* Effect.forEach(notes, Output.note)
  if (changes.length + skipped.length === 0) return
  yield* showSkipped(skipped)
  const proceed = yield* agreed(changes.filter(({ writes }) => writes).length, args)
  const [failed, done] = yield* Effect.partition(proceed ? changes : [], (change) => Effect.as(change.apply, change))
  yield* showSkipped(failed)
  const changed = done.filter(({ writes }) => writes).length
  if (proceed) yield* Output.note(changed === 0 ? "Nothing was changed." : `Changed ${files(changed)}. ${advice}`)
  const left = skipped.length + failed.length
  if (left > 0) return yield* new CommandError({ message: `Skipped ${files(left)}; see above.` })
})

const proposeServers = Effect.fnUntraced(function* (args: Arguments) {
  const { wrappable, propose } = yield* Init.servers(args)
  const isAsked = args.wrap || args.public.length > 0
  if (isAsked || wrappable.length === 0) return yield* propose({ wrap: isAsked })
  const names = wrappable.map(Output.oneLine).join(", ")
  const wrap = yield* offer(
    args,
    `Put Signalbox in front of ${names}, so that its rules and history cover them? Their names stay.`,
    `To put Signalbox in front of ${names} too, add --wrap.`
  )
  return yield* propose({ wrap })
})

const proposeHooks = Effect.fnUntraced(function* (args: Arguments) {
  const { lacksStarterRules, propose } = yield* Init.hooks(args)
  if (args.starterRules || !lacksStarterRules) return yield* propose(args.starterRules)
  const about = "rules against force pushes, destructive commands and reading secrets"
  return yield* propose(yield* offer(args, `Also add ${about}?`, `For ${about}, add --starter-rules.`))
})

export const init = Effect.fnUntraced(function* (args: Arguments) {
  const isForServers = args.wrap || args.public.length > 0
  const isForHooks = args.hooks || args.starterRules
  if (args.undo && isForServers) {
    return yield* new UsageError({ message: "--undo takes back all of init, so it takes no --wrap or --public." })
  }
  if (isForHooks && isForServers) {
    return yield* new UsageError({ message: "--hooks and --wrap each have their own diff. Run init once for each." })
  }
  const setUp = isForHooks ? proposeHooks : proposeServers
  const proposal = yield* args.undo ? Init.undo(args, { onlyHooks: isForHooks }) : setUp(args)
  yield* carryOut(proposal, args)
})
