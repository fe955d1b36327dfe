/** What every outgoing HTTP request has in common, whether it goes to a server, a provider or an issuer. */
import { isLoopback } from "./Hosts.js"
import { version } from "./version.js"

/** Firewalls refuse a request without a User-Agent. */
export const ordinaryHeaders: Readonly<Record<string, string>> = {
  "user-agent": `signalbox/${version}`,
  accept: "*/*",
  "accept-encoding": "gzip, deflate"
}

export const maxRedirects = 5

/** Whether `to` may be given the headers that were meant for `from`: it is that origin, or its upgrade to HTTPS. */
export const isSameServer = (from: URL, to: URL): boolean =>
  to.origin === from.origin || (to.protocol === "https:" && to.host === from.host && from.port === "")

/** Where a response sends the request, if it is a redirect. */
export const locationOf = (from: URL, status: number, location: string | undefined): URL | undefined =>
  status >= 300 && status <= 399 && location !== undefined && URL.canParse(location, from.href)
    ? new URL(location, from)
    : undefined

/** Statuses 301 to 303 would turn a POST into a GET, which loses its message. */
export const mayFollow = (method: string, status: number, from: URL, to: URL): boolean =>
  isSameServer(from, to) && (method === "GET" || status === 307 || status === 308)

export type Environment = Readonly<Record<string, string | undefined>>

/** Those that `proxyFor` reads. */
export const proxyVariables: ReadonlyArray<string> = ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"].flatMap((name) => [
  name,
  name.toLowerCase()
])

export interface ProxySetting {
  /** The variable that names it, for errors. Its value may hold a password. */
  readonly variable: string
  /** Absent if the value is not the URL of an HTTP, HTTPS or SOCKS5 proxy. */
  readonly url: URL | undefined
}

const read = (env: Environment, name: string): string => (env[name.toLowerCase()] || env[name] || "").trim()

const ipv4 = (text: string): number | undefined =>
  /^\d+(\.\d+){3}$/.test(text) ? text.split(".").reduce((sum, part) => sum * 256 + Number(part), 0) : undefined

const isInRange = (hostname: string, range: string): boolean => {
  const [first = "", bits] = range.split("/")
  const [address, base] = [ipv4(hostname), ipv4(first)]
  const size = 2 ** (32 - Number(bits))
  return address !== undefined && base !== undefined && Math.floor(address / size) === Math.floor(base / size)
}

/** An entry of NO_PROXY is `*`, an IPv4 range, or a host with an optional port. A host covers its subdomains. */
const exempts = (entry: string, { hostname, port, protocol }: URL): boolean => {
  if (entry === "*" || `[${entry}]` === hostname) return true
  if (entry.includes("/")) return isInRange(hostname, entry)
  const [, host = "", onlyPort] = /^\*?\.?(.*?)(?::(\d+))?$/.exec(entry) ?? []
  const ownPort = port || (isSecure(protocol) ? "443" : "80")
  return (onlyPort ?? ownPort) === ownPort && host !== "" && (hostname === host || hostname.endsWith(`.${host}`))
}

const isSecure = (protocol: string): boolean => protocol === "https:" || protocol === "wss:"

/** The proxy that the environment names for a URL, if any. Loopback never has one. */
export const proxyFor = (target: URL, env: Environment): ProxySetting | undefined => {
  const variable = isSecure(target.protocol) ? "HTTPS_PROXY" : "HTTP_PROXY"
  const value = read(env, variable)
  if (value === "" || isLoopback(target.hostname)) return undefined
  const exemptions = read(env, "NO_PROXY")
    .toLowerCase()
    .split(/[\s,]+/)
  if (exemptions.some((entry) => exempts(entry, target))) return undefined
  const written = value.includes("://") ? value.replace(/^socks(5h)?:/i, "socks5:") : `http://${value}`
  const isUsable = URL.canParse(written) && /^(https?|socks5):/i.test(written)
  return { variable, url: isUsable ? new URL(written) : undefined }
}
