/** Records to the history, to the tape of `--record`, and to a recorder that the server is provided with. */
import * as Redaction from "@signalbox/core/Redaction"
import type { TapeError } from "@signalbox/core/Tape"
import { type Service, TapeRecorder } from "@signalbox/core/TapeRecorder"
import { secretsOf } from "@signalbox/gateway/Secrets"
import { kindOf } from "@signalbox/shared/Secrets"
import * as SqlHistory from "@signalbox/store/SqlHistory"
import type { Store } from "@signalbox/store/Store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import type { Config } from "./Config.js"
import { resolvePath } from "./config/paths.js"
import type { ConfigError } from "./Failure.js"
import { upstreamsOf } from "./Gateway.js"
import { Launch, proxiedName } from "./Launch.js"
import { Settings } from "./Settings.js"

const ofEnvironment = (): ReadonlyArray<string> =>
  Object.entries(process.env).flatMap(([name, value = ""]) =>
    (kindOf(name) ?? "parameter") !== "parameter" ? [value.trim()] : []
  )

const ofConfig = ({ models, store }: Config): ReadonlyArray<string> => [
  ...Object.values(models?.endpoints ?? {}).flatMap(({ apiKey, url, headers }) => [
    apiKey ?? "",
    ...secretsOf({ url, headers })
  ]),
  ...[models?.azure, models?.bedrock].flatMap((cloud) => cloud?.apiKey ?? []),
  ...(store === undefined ? [] : secretsOf({ url: store.replace(/\?.*/, "") }))
]

/** Takes out the secrets that this process knows of. It learns those that a reload adds, and forgets none. */
export const knownSecrets: Effect.Effect<Redaction.Redaction, ConfigError, Settings | Scope.Scope> = Effect.gen(
  function* () {
    const { front } = yield* Launch
    const settings = yield* Settings
    const made = Redaction.make([...ofEnvironment(), ...ofConfig(yield* settings.current)])
    if (typeof front === "object") made.add(secretsOf(front.target))
    else {
      yield* settings.follow(["mcpServers"], (config) =>
        Effect.map(upstreamsOf(config, settings.directory, front), (upstreams) =>
          Effect.sync(() => made.add(upstreams.flatMap(({ target }) => secretsOf(target))))
        )
      )
    }
    return made
  }
)

const both = (first: Service, second: Service): Service => ({
  record: (entry) => Effect.zipRight(first.record(entry), second.record(entry)),
  flush: Effect.zipRight(first.flush, second.flush),
  inFlight: first.inFlight ?? second.inFlight
})

/** A proxied server's description is that server's own, though no route leads to it. */
const naming = (server: string, { record, flush, inFlight }: Service): Service => ({
  record: (entry) => record(entry.method === "server/discover" ? { ...entry, server } : entry),
  flush,
  inFlight
})

/** The history can be read even where this process adds nothing to it. */
export const layer: Layer.Layer<SqlHistory.History, ConfigError | TapeError, Settings | Store> = Layer.scopedContext(
  Effect.gen(function* () {
    const [{ record }, front] = [yield* Launch, yield* proxiedName]
    const { history = true } = yield* (yield* Settings).current
    if (history === false && record === undefined) return yield* Layer.build(SqlHistory.layerReader)
    const redaction = yield* knownSecrets
    const context = yield* Layer.build(
      history === false ? SqlHistory.layerReader : SqlHistory.layer({ ...(history !== true && history), redaction })
    )
    const recorders: Array<Service> = history === false ? [] : [Context.get(context, SqlHistory.History)]
    if (record !== undefined) {
      const { makeRecorder } = yield* Effect.promise(() => import("@signalbox/node/TapeFile"))
      recorders.push(yield* makeRecorder(resolvePath(process.cwd(), record), { redaction }))
    }
    recorders.push(...Option.toArray(yield* Effect.serviceOption(TapeRecorder)))
    const all = recorders.reduce(both)
    const recorder = front === undefined ? all : naming(front, all)
    return Context.add(context, TapeRecorder, recorder) as Context.Context<SqlHistory.History>
  })
)
