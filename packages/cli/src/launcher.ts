#!/usr/bin/env node
/**
 * The `signalbox` command. It runs the bundle of main.ts with V8's compiled code from an earlier `serve`, since
 * compiling is the larger part of a start and Node 20 keeps no such cache itself. Without a cache it is only slower.
 *
 * It is built as CommonJS, which Node starts sooner than a module.
 */
import * as fs from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { Script } from "node:vm"
import type * as HeadStart from "@signalbox/runtime/HeadStart"
import { attempt } from "@signalbox/shared/Attempt"
import envPaths from "env-paths"

/** A hash of the bundles, set by the build. V8 itself checks only the length of the source. */
declare const BUNDLE_HASH: string

const SAVE_AFTER_MILLIS = 2000

const [command, ...words] = process.argv.slice(2)
/** What follows `--` is a server's own command line. */
const ownWords = words.includes("--") ? words.slice(0, words.indexOf("--") + 1) : words
const has = (flag: string) => ownWords.some((word) => word === flag || word.startsWith(`${flag}=`))

// An agent waits only for stdio, and would have to read all that HTTP and the console add.
const servesStdio = command === "serve" && !has("--port")

const paths = envPaths("signalbox", { suffix: "" })

/** The second serves an installation that is read-only. */
const folders = [__dirname, paths.cache]

/** The cache holds the functions that have run by then, so it is saved once the server has been at work. */
const saveSoon = (script: Script, name: string) => {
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
  setTimeout(save, SAVE_AFTER_MILLIS).unref()
  process.once("exit", saveOnSuccess)
}

/**
 * Runs a bundle, which the build has made ASCII and wrapped in a function, and gives its exports. Each `use` runs other
 * code, and so has a cache of its own.
 */
const run = (bundle: "head-start" | "main", use: string): unknown => {
  const filename = join(__dirname, `${bundle}.cjs`)
  const name = `${BUNDLE_HASH}-${bundle}-${use}-${process.version}-${process.arch}.cache`
  const read = (folder: string) => attempt(() => fs.readFileSync(join(folder, name)))
  const cachedData = folders.reduce<Buffer | undefined>((found, folder) => found ?? read(folder), undefined)
  const script = new Script(fs.readFileSync(filename, "latin1"), { filename, cachedData })
  // V8 rejects a cache that was made under other flags, and then it is made anew.
  if (servesStdio && (cachedData === undefined || script.cachedDataRejected)) saveSoon(script, name)
  const loaded = { exports: {} }
  script.runInThisContext()(loaded, require, pathToFileURL(__filename).href, (specifier: string) => import(specifier))
  return loaded.exports
}

/** The servers to be served start first, and run while the rest loads. */
const runMain = () => {
  const use = ["--", "--server", "--url"].some(has) ? "proxy" : "own"
  const early = servesStdio
    ? (run("head-start", has("--") ? "command" : "config") as typeof HeadStart).begin(words, BUNDLE_HASH)
    : undefined
  const mainUse = use === "own" && early !== undefined ? "gateway" : use
  void (run("main", mainUse) as typeof import("./main.js")).main(process.argv.slice(2), early)
}

/** An agent waits for its hook at every tool call, so that has a small script of its own. */
const runHook = (): boolean => {
  const hook: typeof import("./hook/main.js") = require("./hook.cjs")
  return hook.start(words, { script: __filename, build: BUNDLE_HASH, defaultHome: paths.data })
}

if (command !== "hook" || !runHook()) runMain()
