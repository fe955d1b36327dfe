/** Signalbox as the resource server of a real OpenID provider. */
import { type OAuthClientProvider, UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js"
import * as Jose from "jose"
import Provider from "oidc-provider"
import { afterAll, describe, expect, it } from "vitest"
import { consent } from "../client/protected.js"
import { listen, run, sandbox, serve, signalbox, until } from "../support/index.js"
import {
  bearer,
  closed,
  createToken,
  listenOn,
  modern,
  open,
  openSession,
  rpc,
  send,
  upgrade,
  witness
} from "./support.js"

const box = sandbox()
afterAll(box.close)

const newKey = async () => (await Jose.generateKeyPair("RS256", { extractable: true })).privateKey
const key = await newKey()
const authority = await listenOn(box)
const issuer = authority.origin
const provider = new Provider(issuer, {
  jwks: { keys: [{ ...(await Jose.exportJWK(key)), kid: "first" }] },
  scopes: ["openid", "offline_access", "mcp"],
  ttl: { AccessToken: 3600, Grant: 3600, Interaction: 3600, RefreshToken: 3600, Session: 3600 },
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  features: {
    registration: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_, audience) => ({ audience, scope: "mcp", accessTokenFormat: "jwt" })
    }
  }
})
let isDown = false
const handle = provider.callback()
authority.listener.on("request", (request, response) => (isDown ? request.destroy() : handle(request, response)))

// The config names the URL, so the port is chosen first.
const reserved = await listenOn(box)
reserved.close()
const url = `${reserved.origin}/mcp`
const metadataUrl = `${reserved.origin}/.well-known/oauth-protected-resource/mcp`
const upstream = await witness(box)
box.configure({
  auth: { tokens: true, oauth: { issuer, resource: url, scopes: ["mcp"] } },
  mcpServers: { up: { url: upstream.url } }
})
const server = await listen(box, signalbox("serve", "--port", String(reserved.port)))

const now = () => Math.floor(Date.now() / 1000)
const usual = () => ({ iss: issuer, aud: url, sub: "ben", scope: "mcp", iat: now(), exp: now() + 3600 })

/** A token as the provider would sign it, for claims that it would not give out. */
const mint = (claims: object = {}, signer: Parameters<Jose.SignJWT["sign"]>[0] = key, alg = "RS256") =>
  new Jose.SignJWT({ ...usual(), ...claims }).setProtectedHeader({ alg, kid: "first" }).sign(signer)

const ask = (token: string, at = url) => send(at, modern(bearer(token), "tools/list"))

it("tells a client without a token where to get one", async () => {
  const { status, headers } = await send(url, modern({}, "tools/list"))
  expect(status).toBe(401)
  expect(headers["www-authenticate"]).toBe(`Bearer realm="signalbox", scope="mcp", resource_metadata="${metadataUrl}"`)
  for (const at of [metadataUrl, metadataUrl.replace(/\/mcp$/, "")]) {
    expect(JSON.parse((await send(at)).body)).toEqual({
      resource: url,
      authorization_servers: [issuer],
      scopes_supported: ["mcp"],
      bearer_methods_supported: ["header"]
    })
  }
})

it("lets the official client discover the provider, register, sign in and call", async () => {
  const kept = new Map<string, unknown>()
  const keep = (name: string) => (value: unknown) => void kept.set(name, value)
  const recall = (name: string) => () => kept.get(name) as never
  const redirectUrl = `${reserved.origin}/callback`
  const authProvider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    ...{ clientInformation: recall("client"), saveClientInformation: keep("client") },
    ...{ tokens: recall("tokens"), saveTokens: keep("tokens") },
    ...{ codeVerifier: recall("verifier"), saveCodeVerifier: keep("verifier") },
    redirectToAuthorization: keep("start")
  }
  const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider })
  const [first, client] = [transport(), new Client({ name: "tests", version: "1" })]
  await expect(new Client({ name: "tests", version: "1" }).connect(first as never)).rejects.toThrow(UnauthorizedError)
  await first.finishAuth(new URL(await consent(String(kept.get("start")))).searchParams.get("code") ?? "")
  await client.connect(transport() as never)
  expect((await client.callTool({ name: "up__hello" })).content).toMatchObject([{ text: "Hello" }])
  await client.close()

  expect(JSON.parse((await run(box, ["sessions", "--json"])).stdout)).toMatchObject([{ principal: "user:ann" }])
  const token = (await authProvider.tokens())?.access_token ?? ""
  expect(JSON.stringify([upstream.received, server.stderr()])).not.toContain(token)
})

describe("a token", () => {
  it.each<readonly [string, () => Promise<string> | string, string]>([
    ["for another audience", () => mint({ aud: upstream.url }), "not meant for this server"],
    ["without an audience", () => mint({ aud: undefined }), "not meant for this server"],
    ["of another issuer", () => mint({ iss: `${issuer}/other` }), "another issuer"],
    ["that has expired", () => mint({ exp: now() - 1 }), "expired"],
    ["that never expires", () => mint({ exp: undefined }), "exp claim"],
    ["that is not valid yet", () => mint({ nbf: now() + 600 }), "not valid yet"],
    ["that names nobody", () => mint({ sub: undefined }), "sub claim"],
    ["with a line break in its name", () => mint({ sub: "a\nb" }), "sub claim"],
    ["that is bound to a key", () => mint({ cnf: { jkt: "x" } }), "bound to a key"],
    ["signed with another key", async () => mint({}, await newKey()), "not signed with a key"],
    ["signed with a shared secret", () => mint({}, new Uint8Array(32), "HS256"), "not signed with a key"],
    ["that is not signed", () => new Jose.UnsecuredJWT(usual()).encode(), "signed"],
    ["that is opaque", () => "opaque", "not a signed JWT"]
  ])("%s gets 401", async (_, make, words) => {
    const { status, headers } = await ask(await make())
    expect(status).toBe(401)
    expect(headers["www-authenticate"]).toMatch(new RegExp(`error="invalid_token".*${words}.*resource_metadata`))
  })

  it("gets 403 without the scope, which may also be listed in scp", async () => {
    const { status, headers } = await ask(await mint({ scope: "mcp-other" }))
    expect([status, headers["www-authenticate"]]).toEqual([
      403,
      expect.stringMatching(/insufficient_scope.*scope="mcp"/)
    ])
    expect((await ask(await mint({ scope: undefined, scp: ["a", "mcp"], aud: ["b", url] }))).status).toBe(200)
  })

  it.each(["carol", "token:carol"])("for the subject %s is not the API token carol", async (sub) => {
    const headers = bearer(await createToken(box, "carol", "--another"))
    const session = await openSession(url, headers)
    const ping = async (as: typeof headers) =>
      (await send(url, { headers: { ...as, ...session }, body: rpc("ping") })).status
    expect([await ping(bearer(await mint({ sub }))), await ping(headers)]).toEqual([404, 200])
  })

  it("loses its streams when it expires, but not the call that it has begun, nor its session", async () => {
    const session = await openSession(url, bearer(await mint()))
    const headers = bearer(await mint({ exp: now() + 5 }))
    const [stream, socket, call] = await Promise.all([
      open(url, { headers: { ...headers, ...session } }),
      upgrade(url, headers),
      open(url, modern(headers, "tools/call", { name: "up__wait" }))
    ])
    expect([stream.status, call.status]).toEqual([200, 200])
    await Promise.all([stream.ended, closed(socket), until(() => upstream.waiting.length > 0)])
    upstream.release()
    expect(await call.ended).toContain("Waited")
    expect((await send(url, { headers: { ...bearer(await mint()), ...session }, body: rpc("ping") })).status).toBe(200)
  })

  it("is void once its user is revoked, even in a call", async () => {
    const [token, other] = [await mint({ sub: "dan" }), await mint()]
    const call = await open(url, modern(bearer(token), "tools/call", { name: "up__wait" }))
    expect((await run(box, ["tokens", "revoke", "user:dan"])).stdout).toContain("Disable the user at the issuer")
    expect(await call.ended).not.toContain("Waited")
    expect([(await ask(token)).status, (await ask(other)).status]).toEqual([401, 200])
    expect((await ask(await mint({ sub: "dan", iat: now() + 1 }))).status).toBe(200)
  })

  it("leaves a record of its user's revocation, which says when nobody of that name was seen", async () => {
    await openSession(url, bearer(await mint({ sub: "erin" })))
    const revoke = async (user: string) => (await run(box, ["tokens", "revoke", user])).stdout
    expect(await revoke("user:errin")).toMatch(/^This store has no record of user:errin. Did you mean 'user:erin'\?/)
    expect(await revoke("user:erin")).toMatch(/^Revoked/)
    expect(JSON.parse((await run(box, ["tokens", "--json"])).stdout)).toContainEqual(
      expect.objectContaining({ id: null, principal: "user:erin", status: "revoked", revokedAt: expect.any(String) })
    )
  })
})

it("has doctor --online check the issuer", async () => {
  const slip = box.write("slip.json", JSON.stringify({ auth: { oauth: { issuer: `${issuer}/`, resource: url } } }))
  const doctor = async (...args: ReadonlyArray<string>) => (await run(box, ["doctor", ...args])).stdout
  expect(await doctor("--online")).toMatch(/ok +auth: The issuer publishes 1 key/)
  expect(await doctor("--online", "--config", slip)).toMatch(/fault +auth: .*Write exactly that as the issuer/)
  expect(await doctor("--config", slip)).not.toContain("auth:")
})

it("answers 503 while the issuer's keys are out of reach, and recovers", async () => {
  isDown = true
  const fresh = await serve(box)
  const token = await mint()
  const { status, body } = await ask(token, fresh.url)
  expect([status, body.includes(issuer)]).toEqual([503, false])
  await fresh.logged(/The keys of .* are out of reach/)
  isDown = false
  await until(async () => (await ask(token, fresh.url)).status === 200)
})
