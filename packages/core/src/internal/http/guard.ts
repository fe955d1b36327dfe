import { tooLarge } from "../server/Host.js"
import { errorResponse, type Head, header, type Response } from "./messages.js"

export interface GuardOptions {
  /** Names by which clients may reach the server, besides localhost, 127.0.0.1 and [::1]. Without a port, any port. */
  readonly allowedHosts?: ReadonlyArray<string> | undefined
  /** Origins of web pages that may connect, besides those on loopback or an allowed host. */
  readonly allowedOrigins?: ReadonlyArray<string> | undefined
}

/** Narrower than `isLoopback`: any other name of this machine has to be allowed. */
const loopback = ["localhost", "127.0.0.1", "[::1]"]

/** Against DNS rebinding and web pages: both reach loopback under a name that is not ours. */
export const makeOriginCheck = (options: GuardOptions): ((head: Head) => Response | undefined) => {
  const hosts = new Set([...loopback, ...(options.allowedHosts ?? [])].map((host) => host.toLowerCase()))
  const origins = new Set(options.allowedOrigins)
  let lastOurs: string | undefined
  const isOurs = (host: string) => {
    if (host === lastOurs) return true
    const isListed = hosts.has(host.replace(/:\d+$/, "").toLowerCase()) || hosts.has(host.toLowerCase())
    if (isListed) lastOurs = host
    return isListed
  }
  return ({ headers }) => {
    if (!isOurs(header(headers, "host") ?? "")) {
      return errorResponse(403, "This Host is not allowed. Connect by localhost, or add the name to allowedHosts.")
    }
    const origin = header(headers, "origin")
    if (origin === undefined || origins.has(origin) || isOurs(origin.replace(/^https?:\/\//, ""))) return undefined
    return errorResponse(403, "This Origin is not allowed. If you trust it, add it to allowedOrigins.")
  }
}

const isJson = /^application\/json\s*(;|$)/i

const accepts = (head: Head, type: string): boolean => {
  const accept = header(head.headers, "accept")
  return accept === undefined || accept.includes(type) || accept.includes("*/*")
}

/** What can be refused from the method and headers alone. */
export const checkHead = (head: Head, maxMessageBytes: number): Response | undefined => {
  if (head.method === "DELETE") return undefined
  if (head.method === "GET") {
    return accepts(head, "text/event-stream") ? undefined : errorResponse(406, "Accept must list text/event-stream")
  }
  if (head.method !== "POST") return notAllowed("GET, POST, DELETE")
  if (!isJson.test(header(head.headers, "content-type") ?? "")) {
    return errorResponse(415, "Content-Type must be application/json")
  }
  const isTooLarge = Number(header(head.headers, "content-length")) > maxMessageBytes
  return isTooLarge ? errorResponse(413, tooLarge(maxMessageBytes)) : undefined
}

/** A request may be answered in either form, so its sender must take both. */
export const checkAccept = (head: Head): Response | undefined =>
  accepts(head, "application/json") && accepts(head, "text/event-stream")
    ? undefined
    : errorResponse(406, "Accept must list both application/json and text/event-stream")

export const notAllowed = (allow: string): Response => {
  const response = errorResponse(405, `Method not allowed. Use ${allow}.`)
  return { ...response, headers: { ...response.headers, allow } }
}
