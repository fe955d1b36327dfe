/** The page's own files. They hold no data, so they need no token. */
import { readFile } from "node:fs/promises"
import { createRequire } from "node:module"
import { join } from "node:path"
import * as Response from "@effect/platform/HttpServerResponse"
import * as Effect from "effect/Effect"

const files: ReadonlyMap<string, readonly [name: string, type: string]> = new Map([
  ["/console/", ["index.html", "text/html"]],
  ["/console/app.js", ["app.js", "text/javascript"]],
  ["/console/style.css", ["style.css", "text/css"]],
  ["/console/icon.svg", ["icon.svg", "image/svg+xml"]]
])

// Trusted Types with no policy make every way of turning a string into markup throw.
const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'"
].join("; ")

/** Sent with every answer, the API's included. */
export const safetyHeaders: Readonly<Record<string, string>> = {
  "content-security-policy": policy,
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store"
}

/** Found by the package's name, since this module runs from the library, the command or a user's own bundle. */
const manifest = (): string => {
  const seenFrom = (url: string | URL) => createRequire(url).resolve("signalbox/package.json")
  try {
    return seenFrom(import.meta.url)
  } catch {
    // The command's folder has a package.json of its own, which hides ours.
    return seenFrom(new URL("..", import.meta.url))
  }
}

const read = async (name: string): Promise<Buffer> => readFile(join(manifest(), "../dist/console", name))

const missing = "The console's page is missing. Run npm run setup, or install Signalbox again."

export const servePage = (path: string): Effect.Effect<Response.HttpServerResponse> => {
  // Relative, so that it holds behind a proxy that adds a prefix. Browsers keep the fragment.
  if (path === "/console") return Response.redirect("console/", { status: 302 })
  const file = files.get(path)
  if (file === undefined) return Response.text("The console is at /console/.", { status: 404 })
  const [name, type] = file
  return Effect.match(
    Effect.tryPromise(() => read(name)),
    {
      onSuccess: (body) => Response.uint8Array(body, { contentType: `${type}; charset=utf-8` }),
      onFailure: () => Response.text(missing, { status: 500 })
    }
  )
}
