/** The page's own files. They hold no data, so they need no token. */
import { readFile } from "node:fs/promises"
import type { ServerResponse } from "node:http"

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

export const servePage = async (folder: URL, path: string, response: ServerResponse): Promise<void> => {
  const send = (status: number, type: string, body: string | Buffer) =>
    void response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body)
  // Relative, so that it holds behind a proxy that adds a prefix. Browsers keep the fragment.
  if (path === "/console") return void response.writeHead(302, { location: "console/" }).end()
  const [name, type] = files.get(path) ?? []
  if (name === undefined || type === undefined) return send(404, "text/plain", "The console is at /console/.")
  await readFile(new URL(name, folder)).then(
    (body) => send(200, type, body),
    () => send(500, "text/plain", "The console's page is missing. Run npm run setup, or install Signalbox again.")
  )
}
