/** What a Server answers beside MCP. A route is mounted on the Server itself, so each of its listeners serves it. */
import type * as HttpApp from "@effect/platform/HttpApp"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Endpoint } from "./internal/http/Endpoint.js"
import type { Head, Response } from "./internal/http/messages.js"
import type * as Server from "./Server.js"

/** One path, for GET and HEAD. */
export interface Page {
  /** Skips the Host and Origin checks, for probes and scrapers, which come by address. */
  readonly anyHost?: boolean | undefined
  answer(head: Head): Effect.Effect<Response>
}

/** A path and all below it, for every method. */
export interface App {
  readonly app: HttpApp.Default
  /** A line for whoever started the server, given the URL of its MCP endpoint. */
  announce(url: string): string
}

export type Route = Page | App

/** Serves `route` at a path of one segment, such as `/metrics`, until the scope closes. */
export const mount = (
  { routes }: Server.Service,
  path: string,
  route: Route
): Effect.Effect<void, never, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.sync(() => void routes.set(path, route)),
    () => Effect.sync(() => routes.get(path) === route && routes.delete(path))
  )

export const fixed = (response: Response): Page => ({ answer: () => Effect.succeed(response) })

export const text = (status: number, body: string, type = "text/plain"): Response => ({
  status,
  headers: { "content-type": `${type}; charset=utf-8`, "cache-control": "no-store" },
  body
})

const lookUp = ({ routes, signIn }: Server.Service, head: Head): Route | undefined => {
  const metadata = signIn?.metadata(head)
  if (metadata !== undefined) return fixed(metadata)
  const [, first = "", rest] = /^(\/[^/?]*)([^?]*)/.exec(head.url) ?? []
  const route = routes.get(first)
  if (route === undefined || "app" in route) return route
  return rest === "" && (head.method === "GET" || head.method === "HEAD") ? route : undefined
}

/** What answers a request that is not for MCP, if anything does. A foreign Host or Origin gets its refusal. */
export const find = (server: Server.Service, endpoint: Endpoint, head: Head): Route | undefined => {
  const route = lookUp(server, head)
  if (route === undefined || ("answer" in route && route.anyHost)) return route
  const refusal = endpoint.checkOrigin(head)
  return refusal === undefined ? route : fixed(refusal)
}

/** What the mounted apps want said at the start. */
export const announcements = ({ routes, signIn }: Server.Service, url: string): ReadonlyArray<string> => {
  const reached = signIn?.authenticator.resource?.url ?? url
  return [...routes.values()].flatMap((route) => ("app" in route ? [route.announce(reached)] : []))
}
