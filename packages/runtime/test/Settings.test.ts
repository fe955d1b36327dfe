import { chmodSync, renameSync, rmSync, statSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import { until } from "../../../test/support/process.js"
import { sandbox } from "../../../test/support/sandbox.js"
import * as Settings from "../src/Settings.js"

const scopedSandbox = Effect.acquireRelease(Effect.sync(sandbox), (box) => Effect.promise(box.close))

const clients = (maxClients: number) => ({ limits: { maxClients } })

/** Watched Settings with a follower of `limits`, and a second one that objects to the number 13. */
const watching = Effect.fnUntraced(function* (config?: object) {
  const box = yield* scopedSandbox
  if (config !== undefined) box.configure(config)
  const logs: Array<string> = []
  const logger = Logger.replace(
    Logger.defaultLogger,
    Logger.make(({ message }) => logs.push(String(message)))
  )
  const layer = Layer.provide(Settings.layerFile({ home: box.home, watch: true }), logger)
  const settings = Context.get(yield* Layer.build(layer), Settings.Settings)
  const applied: Array<number | undefined> = []
  yield* settings.follow(["limits"], ({ limits }) =>
    Effect.succeed(Effect.sync(() => void applied.push(limits?.maxClients)))
  )
  yield* settings.follow(["limits"], ({ limits }) =>
    limits?.maxClients === 13
      ? new Settings.InvalidSetting({ path: ["limits", "maxClients"], message: "is unlucky" })
      : Effect.succeed(Effect.void)
  )
  const logged = (text: string) => Effect.promise(() => until(() => logs.find((line) => line.includes(text)), text))
  return { box, settings, applied, logged }
})

it.scopedLive("applies a config that appears later, and one that is replaced by renaming", () =>
  Effect.gen(function* () {
    const { applied, box, logged, settings } = yield* watching()
    const file = box.configure(clients(1))
    yield* logged("Reloaded the config: limits changed.")
    renameSync(box.write("next.json", JSON.stringify(clients(2))), file)
    yield* Effect.promise(() => until(() => applied.length === 3))
    expect(applied).toEqual([undefined, 1, 2])
    expect((yield* settings.current).limits).toEqual({ maxClients: 2 })
  })
)

it.scopedLive("keeps the last good config through a broken, vetoed, emptied and deleted file", () =>
  Effect.gen(function* () {
    const { applied, box, logged, settings } = yield* watching(clients(1))
    const file = box.configure('{ "limits": ')
    expect(yield* logged("Not valid JSON")).toContain(`Keeping the last good config. ${file}:1:`)
    box.configure(clients(13))
    yield* logged(`${file}:1:12: limits.maxClients: is unlucky`)
    box.configure("")
    yield* logged("is empty")
    rmSync(file)
    yield* logged("there is no such file")
    expect((yield* settings.current).limits).toEqual({ maxClients: 1 })
    box.configure(clients(2))
    yield* logged("Reloaded")
    expect(applied).toEqual([1, 2])
  })
)

it.scopedLive("fails at the start when a follower objects", () =>
  Effect.gen(function* () {
    expect(yield* Effect.flip(watching(clients(13)))).toMatchObject({ _tag: "ConfigError" })
  })
)

it.scopedLive("makes the home folder its owner's alone", () =>
  Effect.gen(function* () {
    const box = yield* scopedSandbox
    chmodSync(box.home, 0o755)
    for (const home of [box.home, join(box.cwd, "new/state")]) {
      yield* Layer.build(Settings.layer({}, { home }))
      expect(statSync(home).mode & 0o777).toBe(0o700)
    }
    const error = yield* Effect.flip(Layer.build(Settings.layer({}, { home: box.write("file", "") })))
    expect(error.message).toContain("Set SIGNALBOX_HOME")
  })
)
