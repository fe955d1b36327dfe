import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { expect, it } from "@effect/vitest"
import * as Call from "@signalbox/core/Call"
import * as Rules from "@signalbox/core/Rules"
import * as Server from "@signalbox/core/Server"
import * as Services from "@signalbox/core/Services"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as NodeServer from "@signalbox/node/NodeServer"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Jose from "jose"
import { afterAll } from "vitest"
import { WebSocket } from "ws"
import { bearer, initialize, messageOf, modern, openSession, rpc, send } from "../../../test/team/support.js"
import * as Auth from "../src/Auth.js"

const { privateKey, publicKey } = await Jose.generateKeyPair("ES256")
const keys = { keys: [await Jose.exportJWK(publicKey)] }

// Like an issuer of workload tokens, it has no token endpoint. Its RFC 8414 document does not name the keys.
const listener = createServer(({ url }, response) => {
  const documents: Record<string, object> = {
    "/.well-known/oauth-authorization-server": { issuer },
    "/.well-known/openid-configuration": { issuer, jwks_uri: `${issuer}/keys` },
    "/keys": keys
  }
  response.end(JSON.stringify(documents[url ?? ""]))
}).listen(0, "127.0.0.1")
await once(listener, "listening")
afterAll(() => void listener.close().closeAllConnections())
const issuer: string = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`
const resource = "https://tools.example.com/mcp"

const signIn = async (claims: Jose.JWTPayload) => {
  const token = new Jose.SignJWT({ iss: issuer, aud: resource, sub: "ann", ...claims })
  return bearer(await token.setProtectedHeader({ alg: "ES256" }).setExpirationTime("1h").sign(privateKey))
}

const describeCaller = () => Effect.map(Call.Call, ({ caller }) => `${caller.roles} in ${caller.claims?.tenant}`)

const tools = [
  Tool.make({ name: "who", run: describeCaller }),
  Tool.make({ name: "wipe", annotations: { destructiveHint: true }, run: () => Effect.succeed("Wiped") })
]

const served = NodeServer.layerHttp({ port: 0 }).pipe(
  Layer.provide(Server.layer({ name: "test", version: "1" })),
  Layer.provide([
    Toolbox.layer({ tools }),
    Auth.layerOAuth({ issuer, resource, roles: { admin: ["group:leads"] } }),
    Rules.layer([
      {
        name: "admins",
        when: "has(annotations.destructiveHint) && !('admin' in roles)",
        action: "block",
        reason: "No role"
      },
      { name: "tenants", when: "claims.tenant == 'closed'", action: "block", reason: "Closed" }
    ])
  ]),
  Layer.provide(Services.layerMemory)
)

const whileServing = (test: (url: string) => Promise<void>) => () =>
  Effect.flatMap(NodeServer.Listening, ({ url }) => Effect.promise(() => test(url))).pipe(Effect.provide(served))

const textOf = ({ body }: { readonly body: string }): string => messageOf(body).result.content[0].text

const lead = await signIn({ groups: ["leads"], tenant: "a" })
const member = await signIn({ tenant: "b" })

it.live(
  "roles and claims reach tools and rules",
  whileServing(async (url) => {
    const call = async (headers: typeof lead, name: string) =>
      textOf(await send(url, modern(headers, "tools/call", { name })))
    expect([await call(lead, "who"), await call(member, "who")]).toEqual(["admin in a", " in b"])
    expect(await call(lead, "wipe")).toBe("Wiped")
    expect(await call(member, "wipe")).toContain("No role")
    expect(await call(await signIn({ tenant: "closed" }), "who")).toContain("Closed")
  })
)

it.live(
  "a call in a session has the roles of its own token, not of the one that opened the session",
  whileServing(async (url) => {
    const session = await openSession(url, lead)
    const wipe = async (headers: typeof lead) =>
      textOf(await send(url, { headers: { ...headers, ...session }, body: rpc("tools/call", { name: "wipe" }) }))
    expect(await wipe(member)).toContain("No role")
    expect(await wipe(lead)).toBe("Wiped")
  })
)

it.live(
  "a WebSocket has those of its upgrade",
  whileServing(async (url) => {
    const socket = new WebSocket(url.replace("http", "ws"), "mcp", { headers: lead })
    await once(socket, "open")
    const ask = async (message: object) => {
      socket.send(JSON.stringify(message))
      return { body: String((await once(socket, "message"))[0]) }
    }
    await ask(initialize)
    expect(textOf(await ask(rpc("tools/call", { name: "who" }, 2)))).toBe("admin in a")
    socket.close()
  })
)

it.scoped.each<readonly [Partial<Auth.OAuthOptions>, string]>([
  [{ issuer: "http://id.example.com" }, "issuer must be an https:// URL"],
  [{ roles: { admin: ["ann"] } }, "must be token:NAME"]
])("refuses the options %j", ([wrong, words]) =>
  Effect.map(Effect.flip(Layer.build(Auth.layerOAuth({ issuer, resource, ...wrong }))), ({ message }) =>
    expect(message).toContain(words)
  )
)
