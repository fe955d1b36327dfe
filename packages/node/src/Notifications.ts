/** The ways to get a person's attention: the desktop, a command and a webhook. */
import { ClientError } from "@signalbox/core/ClientError"
import { type JsonObject, printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import { discard, HttpPool } from "./internal/client/HttpPool.js"
import { terminate } from "./internal/client/processGroup.js"
import { refusal } from "./internal/client/remote.js"
import { cannotStart, type StdioOptions, start } from "./internal/client/stdio.js"

export interface Notification {
  /** Begins with a fixed word, so that no program takes it for an option. */
  readonly title: string
  readonly message: string
  readonly link: string | undefined
  /** More members for the JSON that a command or a webhook gets. */
  readonly details: JsonObject
}

type Sent = Effect.Effect<void, ClientError>

const run = (program: StdioOptions, input = ""): Sent =>
  Effect.acquireUseRelease(
    Effect.tryPromise({
      try: () => start(program),
      catch: (error) => cannotStart(program, error as NodeJS.ErrnoException)
    }),
    (child) =>
      Effect.async<void, ClientError>((resume) => {
        const ended = (code: number | null) => {
          const message = `'${program.command}' ended with ${code === null ? "a signal" : `exit code ${code}`}`
          resume(code === 0 ? Effect.void : new ClientError({ reason: "Refused", message }))
        }
        if (child.exitCode !== null) return ended(child.exitCode)
        child.once("exit", ended)
        child.stdout.resume()
        child.stderr.resume()
        child.stdin.on("error", () => {}).end(input)
      }),
    (child) =>
      child.exitCode === null && child.signalCode === null
        ? Effect.promise(() => terminate(child, child.pid as number))
        : Effect.void
  )

/** Slack and the notification daemons of Linux read these three as markup. */
const asPlainText = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")

const variablesOf = ({ title, message, link = "" }: Notification) => ({
  SIGNALBOX_TITLE: title,
  SIGNALBOX_MESSAGE: message,
  SIGNALBOX_LINK: link
})

const jsonOf = ({ title, message, link, details }: Notification): string =>
  printJson({ text: asPlainText(`${title}\n${message}`), title, message, link, ...details })

const appleScript = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"]

const powerShell = [
  "Add-Type -AssemblyName System.Windows.Forms, System.Drawing",
  "$icon = New-Object System.Windows.Forms.NotifyIcon",
  "$icon.Icon = [System.Drawing.SystemIcons]::Information",
  "$icon.Visible = $true",
  "$icon.ShowBalloonTip(5000, $env:SIGNALBOX_TITLE, $env:SIGNALBOX_MESSAGE, 'Info')",
  "Start-Sleep 5",
  "$icon.Dispose()"
].join("; ")

/** The text is always an argument or a variable, and never part of a script. */
export const toDesktop = (notification: Notification): Sent => {
  const { title, message } = notification
  if (process.platform === "darwin") {
    return run({ command: "osascript", args: [...appleScript.flatMap((line) => ["-e", line]), title, message] })
  }
  if (process.platform === "win32") {
    return run({ command: "powershell", args: ["-NoProfile", "-Command", powerShell], env: variablesOf(notification) })
  }
  // Agents start their servers without the variables that lead to the session's bus.
  const { XDG_RUNTIME_DIR = `/run/user/${process.getuid?.()}` } = process.env
  // notify-send reads backslashes in the body as escapes.
  const body = asPlainText(message).replaceAll("\\", "\\\\")
  return run({ command: "notify-send", args: ["--app-name=Signalbox", "--", title, body], env: { XDG_RUNTIME_DIR } })
}

/** The command gets the notification as JSON on stdin, and its words in variables. */
export const toCommand = (
  program: Pick<StdioOptions, "command" | "args" | "env" | "cwd">,
  notification: Notification
): Sent => run({ ...program, env: { ...program.env, ...variablesOf(notification) } }, `${jsonOf(notification)}\n`)

/** One request serves both: Slack shows the JSON's `text`, and the headers tell ntfy which members to show. */
export const toWebhook = (
  webhook: { readonly url: string; readonly headers?: Readonly<Record<string, string>> | undefined },
  notification: Notification
): Sent =>
  Effect.gen(function* () {
    const headers = {
      "content-type": "application/json",
      "x-template": "yes",
      "x-title": "{{.title}}",
      "x-message": "{{.message}}",
      ...(notification.link !== undefined && { "x-click": notification.link }),
      ...webhook.headers
    }
    const pool = yield* HttpPool.make({ url: webhook.url })
    const response = yield* pool.send({ method: "POST", headers, body: jsonOf(notification) })
    discard(response)
    const { statusCode = 0 } = response
    if (statusCode < 200 || statusCode > 299) return yield* refusal(statusCode)
  }).pipe(Effect.scoped)
