/** The URLs of a sign-in come from the server, so each is checked before it is visited. */
import { isIP } from "node:net"
import { isLoopback, mayBeLoopback } from "@signalbox/shared/Hosts"
import { ordinaryHeaders, proxyFor } from "@signalbox/shared/Http"

const timeoutMillis = 15_000
const maxBodyBytes = 1024 * 1024

const isAddress = ({ hostname }: URL): boolean => isIP(hostname.replace(/^\[|\]$/g, "")) !== 0

/** `url`, if a server at `server` may send us there. */
export const checked = (url: string | URL | undefined, server: URL): URL => {
  if (url === undefined || !URL.canParse(String(url))) throw new Error("its metadata lacks a valid URL")
  const target = new URL(url)
  if (target.protocol !== "https:" && !(target.protocol === "http:" && isLoopback(target.hostname))) {
    throw new Error(`${target.protocol}//${target.host} is neither HTTPS nor on this machine`)
  }
  const mayBeInternal = mayBeLoopback(target.hostname) || isAddress(target)
  if (mayBeInternal && !isLoopback(server.hostname) && target.hostname !== server.hostname) {
    throw new Error(`a remote server may not send us to ${target.host}`)
  }
  return target
}

const limited = (): TransformStream<Uint8Array, Uint8Array> => {
  let size = 0
  return new TransformStream({
    transform: (chunk, controller) => {
      size += chunk.length
      if (size > maxBodyBytes) throw new Error(`an answer was over ${maxBodyBytes} bytes`)
      controller.enqueue(chunk)
    }
  })
}

export type Fetch = (url: string | URL, init?: object) => Promise<Response>

/** Node's own `fetch` ignores the proxy variables. */
const fetchByProxy = async (url: URL, init: RequestInit): Promise<Response> => {
  const proxy = proxyFor(url, process.env)
  if (proxy === undefined) return fetch(url, init)
  if (proxy.url === undefined) throw new Error(`${proxy.variable} is not a valid URL`)
  const module = await import("@effect/platform-node/Undici")
  // undici is CommonJS, so a bundle keeps only its default export.
  const undici = module.default as unknown as typeof module
  const dispatcher = new undici.ProxyAgent(proxy.url.href)
  try {
    return (await undici.fetch(url, { ...(init as object), dispatcher })) as unknown as Response
  } finally {
    // This lets the body finish first.
    dispatcher.close().catch(() => {})
  }
}

/** Follows no redirect, and limits time and size. */
export const guardedFetch =
  (server: URL): Fetch =>
  async (url, init) => {
    const target = checked(url, server)
    const signal = AbortSignal.timeout(timeoutMillis)
    const headers = {
      ...ordinaryHeaders,
      ...Object.fromEntries(new Headers((init as RequestInit | undefined)?.headers))
    }
    const response = await fetchByProxy(target, { ...init, headers, signal, redirect: "manual" }).catch(
      (error: Error) => {
        throw new Error(
          `${target.origin} cannot be reached: ${(error.cause as Error | undefined)?.message ?? error.message}`
        )
      }
    )
    return new Response(response.body?.pipeThrough(limited()), response)
  }
