import { afterAll, beforeAll, expect, it } from "vitest"
import { connectToSignalbox, run, sandbox, signalbox, start, textOf, until } from "../support/index.js"
import { consent, protectedServer } from "./protected.js"

const box = sandbox()
afterAll(box.close)

let upstream: Awaited<ReturnType<typeof protectedServer>>
beforeAll(async () => {
  upstream = await protectedServer(box)
  box.configure({ mcpServers: { docs: { url: upstream.url } } })
})

const beginLogin = async (...args: Array<string>) => {
  const login = start(box, signalbox("login", "docs", ...args))
  const [, page = ""] = await login.logged(/Sign in at:\s+(\S+)\n/)
  return { ...login, page }
}
const call = (tool: string, ...args: Array<string>) => run(box, ["call", `docs__${tool}`, ...args])

// Each test goes on from where the one before left the store.
it("tells how to sign in, and a running server then uses the sign-in", async () => {
  const client = await connectToSignalbox(box)
  const read = () => client.callTool("docs__read").then(textOf, String)
  expect(await read()).toContain("Run: signalbox login docs")

  const login = await beginLogin()
  const back = await consent(login.page)
  expect((await fetch(back.replace(/state=[^&]+/, "state=other"))).status).toBe(404)
  expect(await (await fetch(back)).text()).toContain("You can close this page")
  const { code, stdout, stderr } = await login.ended
  expect([code, stdout]).toEqual([0, "Signed in to docs.\n"])

  await until(async () => (await read()) === "Did read", "the gateway to use the token")
  expect(upstream.grants).toEqual(["authorization_code"])
  for (const token of upstream.tokens) expect(stderr + client.stderr()).not.toContain(token)
  await client.close()
})

it("renews a refused token once for all processes, though each refresh token works only once", async () => {
  for (const _ of [1, 2]) {
    upstream.tokens.clear()
    upstream.grants.length = 0
    const calls = await Promise.all([call("read"), call("read"), call("read")])
    expect(calls.map(({ stdout }) => stdout)).toEqual(Array(3).fill("Did read\n"))
    expect(upstream.grants).toEqual(["refresh_token"])
  }
})

it("keeps the last sign-in when the person refuses a new one", async () => {
  const login = await beginLogin()
  await fetch(await consent(login.page, true))
  expect(await login.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("access_denied") })
  expect((await call("read")).code).toBe(0)
})

it("names the scopes that are missing, and takes the browser's last address from stdin", async () => {
  const { stdout, stderr } = await call("write")
  expect(stdout + stderr).toContain('Run: signalbox login docs --scope "read write"')
  const login = await beginLogin("--scope", "read write")
  login.child.stdin.write(`nonsense\n${await consent(login.page)}\r\n`)
  expect((await login.ended).code).toBe(0)
  expect((await call("write")).stdout).toBe("Did write\n")
})

it("signs out", async () => {
  expect((await run(box, ["logout", upstream.url])).stdout).toMatch(/^Signed out of 127/)
  expect((await run(box, ["logout", "docs"])).stdout).toBe("Not signed in to docs.\n")
  expect((await call("read")).code).toBe(1)
})

it("signs in without a person, given a client's credentials, and only to their issuer", async () => {
  const { client_id: clientId, client_secret: clientSecret } = upstream.robot
  const configFor = (issuer: string) =>
    box.write(
      "robot.json",
      JSON.stringify({
        mcpServers: {
          docs: { url: upstream.url, oauth: { clientId, clientSecret, issuer, grant: "client_credentials" } }
        }
      })
    )
  const elsewhere = await call("read", "--config", configFor("https://other.example"))
  expect(elsewhere.stdout + elsewhere.stderr).toContain("the client id belongs to https://other.example")
  expect((await call("read", "--config", configFor(upstream.issuer))).stdout).toBe("Did read\n")
})

it("refuses a server that has no sign-in", async () => {
  const mcpServers = {
    local: { command: "true" },
    keyed: { url: upstream.url, headers: { Authorization: "Bearer k" } }
  }
  const config = box.write("others.json", JSON.stringify({ mcpServers }))
  const outcomes = await Promise.all(
    ["local", "keyed", "keyd"].map((name) => run(box, ["login", name, "--config", config]))
  )
  expect(outcomes).toMatchObject(
    ["is a program", "has an Authorization header", "Did you mean"].map((words) => ({
      code: 2,
      stderr: expect.stringContaining(words)
    }))
  )
})
