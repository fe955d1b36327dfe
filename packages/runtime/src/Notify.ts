/** Tells people what waits for them, in the ways that the config's `notify` names, and says where they decide. */
import { type Opened, PauseNotifier } from "@signalbox/core/PauseNotifier"
import type { Notification } from "@signalbox/node/Notifications"
import { logFailure } from "@signalbox/shared/Errors"
import { printJson } from "@signalbox/shared/Json"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import type { Config } from "./Config.js"
import * as ConsoleAddress from "./ConsoleAddress.js"
import type { Notify } from "./config/notify.js"
import type { ConfigError } from "./Failure.js"
import { commandLine, Notifier, shown } from "./Notifier.js"
import { wordsOf } from "./Programs.js"
import { knownSecrets } from "./Recording.js"
import { Settings } from "./Settings.js"

const timeLimit = "10 seconds"
const maxPerMinute = 30

const optionsIn = ({ notify = {} }: Config): Notify => (notify === "desktop" ? { desktop: true } : notify)

const waysIn = ({ desktop, command, webhook }: Notify) =>
  [desktop && "desktop", command && "command", webhook && "webhook"].filter((way): way is string => Boolean(way))

/** Tries each configured way at once, and tells how it went. No problem quotes a URL's path, which may be a key. */
export const deliver = Effect.fnUntraced(function* (
  { current, directory }: Settings["Type"],
  notification: Notification
): Effect.fn.Return<ReadonlyArray<{ readonly way: string; readonly problem: string | undefined }>> {
  const options = optionsIn(yield* current)
  const { command: line = [], env, webhook: url = "", headers } = options
  const [command = "", ...args] = typeof line === "string" ? wordsOf(line, directory) : line
  const { toCommand, toDesktop, toWebhook } = yield* Effect.promise(() => import("@signalbox/node/Notifications"))
  const sendBy = (way: string) => {
    if (way === "desktop") return toDesktop(notification)
    if (way === "webhook") return toWebhook({ url, headers }, notification)
    return toCommand({ command, args, env, cwd: directory }, notification)
  }
  const attempt = (way: string) =>
    sendBy(way).pipe(
      Effect.timeoutFail({ duration: timeLimit, onTimeout: () => ({ message: `It took over ${timeLimit}` }) }),
      Effect.match({
        onSuccess: () => ({ way, problem: undefined }),
        onFailure: ({ message }) => ({ way, problem: message })
      })
    )
  return yield* Effect.forEach(waysIn(options), attempt, { concurrency: "unbounded" })
})

const linkTo = Effect.fnUntraced(function* ({ home }: Settings["Type"], config: Config, id: string | undefined) {
  const known = optionsIn(config).consoleUrl ?? config.auth?.oauth?.resource ?? (yield* ConsoleAddress.find(home))
  if (known === undefined) return undefined
  // The console's own link may have been pasted, token and all.
  const { origin, pathname } = new URL(known)
  const base = pathname.replace(/\/(console|mcp)?\/?$/, "")
  return `${origin}${base}/console/#/pauses${id === undefined ? "" : `/id=${id}`}`
})

const whereToDecide = Effect.fnUntraced(function* (settings: Settings["Type"], id: string | undefined) {
  const config = yield* settings.current
  const link = yield* linkTo(settings, config, id)
  if (config.auth !== undefined) return { link, words: link === undefined ? "in Signalbox's console" : `at ${link}` }
  const command = commandLine(settings, config, id === undefined ? "pauses" : `pauses show ${id}`)
  return { link, words: `with \`${command}\`${link === undefined ? "" : ` or at ${link}`}` }
})

const aboutPause = (pause: Opened, where: Effect.Effect.Success<ReturnType<typeof whereToDecide>>, args?: string) => {
  const { id, rule, reason, project, expiresAt } = pause
  const { tool, server, client, principal, phase, message } = pause.context
  const subject = `${phase === "response" ? "the result of " : ""}${shown(tool ?? message.method)}`
  const from = [principal === "local" ? undefined : principal, client].filter((name) => name !== undefined).join(" in ")
  const lines = [
    shown(`Rule '${rule}'${reason === undefined ? "" : `: ${reason}`}`, 300),
    ...(from === "" ? [] : [`From ${shown(from)}${project === undefined ? "" : `, project ${shown(project)}`}`]),
    ...(args === undefined ? [] : [`Arguments: ${args}`]),
    `Decide ${where.words}`
  ]
  const names = { tool: tool && shown(tool), method: shown(message.method), server, client: client && shown(client) }
  const expires = new Date(expiresAt).toISOString()
  return {
    title: `Approve ${subject}${server === undefined ? "" : ` on ${shown(server)}`}?`,
    message: lines.join("\n"),
    link: where.link,
    details: { pause: { id, rule, reason, phase, ...names, principal, project, expiresAt: expires, args } }
  } satisfies Notification
}

const make = Effect.gen(function* () {
  const settings = yield* Settings
  // It is read at each use. Following it is what makes a reload apply it.
  yield* settings.follow(["notify"], () => Effect.succeed(Effect.void))
  const fibers = yield* FiberSet.make()
  const secrets = yield* knownSecrets.pipe(
    Scope.extend(yield* Effect.scope),
    Effect.mapInputContext((context: Context.Context<never>) => Context.add(context, Settings, settings)),
    Effect.cached
  )
  const sent = new Map<string, number>()
  let countingSince = Number.NEGATIVE_INFINITY

  const send: Notifier["Type"]["send"] = Effect.fnUntraced(function* (source, notification) {
    if (waysIn(optionsIn(yield* settings.current)).length === 0) return
    const now = yield* Clock.currentTimeMillis
    if (now - countingSince >= 60_000) {
      countingSince = now
      sent.clear()
    }
    const count = (sent.get(source) ?? 0) + 1
    sent.set(source, count)
    if (count === maxPerMinute + 1) {
      yield* Effect.logWarning(`notify: ${source} is past ${maxPerMinute} in a minute, so the rest of it is not sent.`)
    }
    if (count > maxPerMinute) return
    const sending = notification.pipe(
      Effect.flatMap((made) => deliver(settings, made)),
      Effect.map((outcomes) => outcomes.filter(({ problem }) => problem !== undefined)),
      Effect.flatMap((failed) =>
        Effect.forEach(failed, ({ way, problem }) => Effect.logWarning(`notify.${way} failed: ${problem}`))
      ),
      Effect.tapErrorCause(logFailure)
    )
    yield* FiberSet.run(fibers, Effect.interruptible(sending))
  })

  const announce = Effect.fnUntraced(function* (pause: Opened) {
    const where = yield* whereToDecide(settings, pause.id)
    if (!optionsIn(yield* settings.current).args) return aboutPause(pause, where)
    const { tool, args, message } = pause.context
    const input = (yield* secrets).value(tool === undefined ? message.params : args)
    return aboutPause(pause, where, shown(printJson(input), 600))
  })

  return Context.make(Notifier, { send }).pipe(
    Context.add(PauseNotifier, {
      opened: (pause) => send(pause.context.principal, announce(pause)),
      where: (id) => Effect.map(whereToDecide(settings, id), ({ words }) => words)
    })
  )
})

/** Also provides the pipeline's `PauseNotifier`. */
export const layer: Layer.Layer<Notifier, ConfigError, Settings> = Layer.scopedContext(make)
