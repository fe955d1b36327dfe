/** A real OpenID provider, and an MCP server of the official SDK that takes only its tokens. All on loopback. */
import { createServer, type RequestListener } from "node:http"
import type { AddressInfo } from "node:net"
import { toNodeHandler } from "@modelcontextprotocol/node"
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server"
import Provider from "oidc-provider"
import type { Sandbox } from "../support/index.js"

const open = async (box: Sandbox) => {
  const listener = createServer()
  await new Promise<void>((resolve) => listener.listen(0, "127.0.0.1", resolve))
  box.defer(() => listener.close().closeAllConnections())
  const origin = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`
  return { origin, serve: (handle: RequestListener) => listener.on("request", handle) }
}

const hour = 3600

const mcp = toNodeHandler(
  createMcpHandler(() => {
    const server = new McpServer({ name: "protected", version: "1" })
    for (const name of ["read", "write"])
      server.registerTool(name, {}, () => ({ content: [{ type: "text", text: `Did ${name}` }] }))
    return server
  })
)

export const protectedServer = async (box: Sandbox) => {
  const [authority, resource] = [await open(box), await open(box)]
  const url = `${resource.origin}/mcp`
  const robot = {
    client_id: "robot",
    client_secret: "a secret+with/odd:characters",
    grant_types: ["client_credentials"]
  }
  const provider = new Provider(authority.origin, {
    clients: [{ ...robot, redirect_uris: [], response_types: [] }],
    rotateRefreshToken: true,
    ttl: {
      AccessToken: hour,
      ClientCredentials: hour,
      Grant: hour,
      Interaction: hour,
      RefreshToken: hour,
      Session: hour
    },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      registration: { enabled: true },
      clientCredentials: { enabled: true },
      resourceIndicators: { enabled: true, getResourceServerInfo: (_, audience) => ({ audience, scope: "read write" }) }
    }
  })
  const grants: Array<string> = []
  const tokens = new Set<string>()
  provider.on("grant.success", ({ oidc, body }) => {
    grants.push(String(oidc.params?.grant_type))
    tokens.add((body as { access_token: string }).access_token)
  })
  provider.on("grant.error", (_, error) => grants.push(`refused: ${error.error_detail ?? error.message}`))
  authority.serve(provider.callback())

  resource.serve(async (request, response) => {
    if (request.url?.startsWith("/.well-known/")) {
      return response.end(
        JSON.stringify({ resource: url, authorization_servers: [authority.origin], scopes_supported: ["read"] })
      )
    }
    const value = request.headers.authorization?.slice("Bearer ".length) ?? ""
    const token = tokens.has(value)
      ? ((await provider.AccessToken.find(value)) ?? (await provider.ClientCredentials.find(value)))
      : undefined
    if (token?.aud !== url)
      return response.writeHead(401, { "www-authenticate": 'Basic realm="a, b", Bearer realm="mcp"' }).end()
    if (request.headers["mcp-name"] !== "write" || token.scopes.has("write")) return mcp(request, response)
    return response.writeHead(403, { "www-authenticate": 'Bearer error="insufficient_scope", scope="write"' }).end()
  })
  /** `grants` lists the token requests so far. Clearing `tokens` makes the server refuse those issued until then. */
  return { url, provider, robot, grants, tokens, issuer: authority.origin }
}

/** Goes through the provider's own sign-in and consent forms. Returns where the browser would be sent next. */
export const consent = async (start: string, refuse = false): Promise<string> => {
  const cookies = new Map<string, string>()
  let [url, form]: [URL, URLSearchParams | undefined] = [new URL(start), undefined]
  while (url.origin === new URL(start).origin) {
    const headers = { cookie: [...cookies.values()].join("; ") }
    const response: Response = await fetch(url, {
      method: form ? "POST" : "GET",
      body: form,
      headers,
      redirect: "manual"
    })
    for (const [pair = ""] of response.headers.getSetCookie().map((line) => line.split(";")))
      cookies.set(pair.replace(/=.*/, ""), pair)
    const [location, page] = [response.headers.get("location"), await response.text()]
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1]
    if (location === null && prompt === undefined) throw new Error(`The provider stopped at:\n${page.slice(-600)}`)
    form = prompt && !refuse ? new URLSearchParams({ prompt, login: "ann", password: "any" }) : undefined
    url = new URL(location ?? (refuse ? `${url.pathname}/abort` : url), url)
  }
  return url.href
}
