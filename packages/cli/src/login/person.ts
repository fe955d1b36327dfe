import { spawn } from "node:child_process"
import { createInterface } from "node:readline"
import * as OAuth from "@signalbox/node/OAuth"
import * as Effect from "effect/Effect"
import * as Output from "../Output.js"

const openers: Partial<Record<NodeJS.Platform, ReadonlyArray<string>>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"]
}

export const launch = (url: URL): void => {
  const [command = "xdg-open", ...args] = openers[process.platform] ?? []
  // Without a browser, the person has the address in the terminal.
  spawn(command, [...args, url.href], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref()
}

/** A browser on another machine cannot reach our port, but its address bar holds the answer. */
const pasted = (redirectUri: string): Effect.Effect<URL> =>
  Effect.acquireUseRelease(
    Effect.sync(() => createInterface({ input: process.stdin, terminal: false })),
    (lines) =>
      Effect.async<URL>((resume) => {
        lines.on("line", (line) => {
          if (line.trim().startsWith(`${redirectUri}?`)) resume(Effect.succeed(new URL(line.trim())))
          else if (line.trim() !== "") process.stderr.write(`The address begins with ${redirectUri}?\n`)
        })
      }),
    (lines) => Effect.sync(() => lines.close())
  )

/** The person at the terminal, with a browser here or elsewhere. */
export const person = (port: number | undefined, opensBrowser: boolean): OAuth.Options["browser"] => {
  const open = (url: URL) =>
    Effect.zipRight(
      Output.note(
        `Sign in at:\n\n  ${url.href}\n\nIf the browser is on another machine, paste the address that it ends on here.`
      ),
      Effect.sync(() => opensBrowser && launch(url))
    )
  return Effect.map(OAuth.loopback({ open, port }), ({ redirectUri, visit }) => ({
    redirectUri,
    visit: (url) => Effect.raceFirst(visit(url), pasted(redirectUri))
  }))
}
