/** Hosts that only the proxy knows. It leads each of them to a server on loopback. */
import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { createServer, type IncomingMessage, type RequestListener } from "node:http"
import { createServer as createSecureServer } from "node:https"
import { type AddressInfo, connect, createServer as createSocketServer, type Server, type Socket } from "node:net"
import { join } from "node:path"
import { toNodeHandler } from "@modelcontextprotocol/node"
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server"
import { afterAll, beforeEach, expect, it } from "vitest"
import { WebSocketServer } from "ws"
import { type Env, run, sandbox } from "../support/index.js"

const box = sandbox()
afterAll(box.close)

const [key, cert] = [join(box.cwd, "key.pem"), join(box.cwd, "cert.pem")]
const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=mcp.test"
execFileSync(
  "openssl",
  [...request.split(" "), "-addext", "subjectAltName=DNS:mcp.test", "-keyout", key, "-out", cert],
  {
    stdio: "ignore"
  }
)

const listen = async (server: Server): Promise<number> => {
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve))
  box.defer(() => server.close())
  return (server.address() as AddressInfo).port
}

const hello = { content: [{ type: "text" as const, text: "Hello" }] }
const mcp = toNodeHandler(
  createMcpHandler(() => {
    const server = new McpServer({ name: "remote", version: "1" })
    server.registerTool("greet", {}, () => hello)
    return server
  })
)

const issuer = "https://mcp.test"
const documents: Record<string, object> = {
  "/.well-known/oauth-protected-resource/private": { resource: `${issuer}/private`, authorization_servers: [issuer] },
  "/.well-known/oauth-authorization-server": { issuer, token_endpoint: `${issuer}/token` },
  "/token": { access_token: "granted", token_type: "bearer" }
}

const site: RequestListener = (request, response) => {
  const { url = "", headers } = request
  if (headers["user-agent"] === undefined) return response.writeHead(403).end()
  if (url in documents)
    return response.setHeader("content-type", "application/json").end(JSON.stringify(documents[url]))
  if (url === "/private" && headers.authorization !== "Bearer granted") return response.writeHead(401).end()
  return mcp(request, response)
}

const secure = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, site)
const securePort = await listen(secure)

const results: Record<string, object> = {
  initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} } },
  "tools/list": { tools: [{ name: "greet", inputSchema: { type: "object" } }] },
  "tools/call": hello
}
new WebSocketServer({ server: secure }).on("connection", (socket) =>
  socket.on("message", (data) => {
    const { id, method } = JSON.parse(String(data))
    if (id !== undefined) socket.send(JSON.stringify({ jsonrpc: "2.0", id, result: results[method] ?? {} }))
  })
)

const asked = new Set<string | undefined>()
beforeEach(() => asked.clear())

const tunnel = (socket: Socket) => {
  const onward = connect(securePort, "127.0.0.1").on("error", () => socket.destroy())
  socket
    .on("error", () => onward.destroy())
    .pipe(onward)
    .pipe(socket)
}

const proxy = createServer((request, response) => {
  asked.add(request.url)
  if (request.url?.endsWith("/upgraded")) return response.writeHead(308, { location: `${issuer}/mcp` }).end()
  return site(Object.assign(request, { url: "/mcp" }), response)
}).on("connect", ({ url, headers }: IncomingMessage, socket: Socket) => {
  asked.add(url)
  if (headers["proxy-authorization"] !== `Basic ${btoa("ann:p@ssword")}`) {
    return socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n")
  }
  socket.write("HTTP/1.1 200 OK\r\n\r\n")
  return tunnel(socket)
})
const proxyUrl = `http://ann:p%40ssword@127.0.0.1:${await listen(proxy)}`

const socks = createSocketServer((socket) =>
  socket.once("data", () => {
    socket.write(Buffer.of(5, 0))
    socket.once("data", (wanted) => {
      asked.add(wanted.subarray(5, -2).toString())
      socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0))
      tunnel(socket)
    })
  })
)
const socksUrl = `socks5://127.0.0.1:${await listen(socks)}`

const greet = async (entry: object, env: Env) => {
  box.configure({ mcpServers: { far: entry } })
  const { stdout, stderr } = await run(box, ["call", "far__greet"], { env: { NODE_EXTRA_CA_CERTS: cert, ...env } })
  return stdout + stderr
}

const robot = { grant: "client_credentials", clientId: "robot", clientSecret: "secret" }

it.each([
  ["HTTPS", { url: `${issuer}/mcp` }, { HTTPS_PROXY: proxyUrl }, ["mcp.test:443"]],
  ["a WebSocket", { url: "wss://mcp.test/mcp" }, { https_proxy: proxyUrl }, ["mcp.test:443"]],
  ["a sign-in", { url: `${issuer}/private`, oauth: robot }, { HTTPS_PROXY: proxyUrl }, ["mcp.test:443"]],
  ["SOCKS", { url: `${issuer}/mcp` }, { HTTPS_PROXY: socksUrl }, ["mcp.test"]],
  ["plain HTTP", { url: "http://mcp.test/mcp" }, { HTTP_PROXY: proxyUrl }, ["http://mcp.test/mcp"]],
  [
    "an upgrade to HTTPS",
    { url: "http://mcp.test/upgraded" },
    { HTTP_PROXY: proxyUrl, HTTPS_PROXY: proxyUrl },
    ["http://mcp.test/upgraded", "mcp.test:443"]
  ]
])("reaches a server through a proxy: %s", async (_, entry, env, targets) => {
  expect([await greet(entry, env), [...asked]]).toEqual(["Hello\n", targets])
})

it.each([`${issuer}/mcp`, "wss://mcp.test/mcp"])(
  "blames the proxy that refuses %s, and keeps its password",
  async (url) => {
    const said = await greet({ url }, { HTTPS_PROXY: proxyUrl.replace("ann", "bob") })
    expect(said).toContain("through the proxy in HTTPS_PROXY. The proxy refused the connection with HTTP status 403")
    expect(said).not.toMatch(/ssword|sign-in/)
  }
)

it("names a proxy variable that is no URL", async () => {
  expect(await greet({ url: `${issuer}/mcp` }, { HTTPS_PROXY: "not a url" })).toContain(
    "HTTPS_PROXY is not a valid URL"
  )
})
