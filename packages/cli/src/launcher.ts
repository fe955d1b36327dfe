#!/usr/bin/env node
/**
 * The `signalbox` command. It runs the bundle of main.ts with V8's compiled code from an earlier `serve`, since
 * compiling is the larger part of a start and Node 20 keeps no such cache itself. Without a cache it is only slower.
 */
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import envPaths from "env-paths"

/** A hash of the bundle, set by the build. V8 itself checks only the length of the source. */
declare const BUNDLE_HASH: string

// Importing these instead would load every lazy part of each.
const load = createRequire(import.meta.url)
const fs: typeof import("node:fs") = load("node:fs")
const { Script }: typeof import("node:vm") = load("node:vm")

const SAVE_AFTER_MILLIS = 2000

const attempt = <A>(action: () => A): A | undefined => {
  try {
    return action()
  } catch {
    return undefined
  }
}

const paths = envPaths("signalbox", { suffix: "" })
const bundle = load.resolve("./main.cjs")
const has = (flag: string) => process.argv.some((word) => word === flag || word.startsWith(`${flag}=`))

// Fronting one server runs other code than the model tools do, so each has a cache of its own.
const use = ["--", "--server", "--url"].some(has) ? "front" : "own"
const name = `${BUNDLE_HASH}-${use}-${process.version}-${process.arch}.cache`

/** The second serves an installation that is read-only. */
const folders = [dirname(bundle), paths.cache]

const runBundle = () => {
  const read = (folder: string) => attempt(() => fs.readFileSync(join(folder, name)))

  const cachedData = folders.reduce<Buffer | undefined>((found, folder) => found ?? read(folder), undefined)
  const script = new Script(fs.readFileSync(bundle, "utf8"), { filename: bundle, cachedData })

  const write = (folder: string) =>
    attempt(() => {
      const partial = join(folder, `${process.pid}-${name}`)
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
      fs.writeFileSync(partial, script.createCachedData())
      fs.renameSync(partial, join(folder, name))
      return true
    })

  const save = () => {
    process.off("exit", saveOnSuccess)
    folders.some(write)
  }
  const saveOnSuccess = (code: number) => code === 0 && save()

  // The cache holds the functions that have run by then, so it is saved once the server has been at work.
  // An agent waits only for stdio, and would have to read all that HTTP and the console add.
  // V8 rejects a cache that was made under other flags, and then it is made anew.
  if (process.argv[2] === "serve" && !has("--port") && (cachedData === undefined || script.cachedDataRejected)) {
    setTimeout(save, SAVE_AFTER_MILLIS).unref()
    process.once("exit", saveOnSuccess)
  }

  script.runInThisContext()(load, import.meta.url, (specifier: string) => import(specifier))
}

/** An agent waits for its hook at every tool call, so that has a small script of its own. */
const runHook = (): boolean => {
  const hook: typeof import("./hook/main.js") = load("./hook.cjs")
  const script = join(dirname(bundle), "signalbox.js")
  return hook.start(process.argv.slice(3), { script, build: BUNDLE_HASH, defaultHome: paths.data })
}

if (process.argv[2] !== "hook" || !runHook()) runBundle()
