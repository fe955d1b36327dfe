/** What real programs print of made-up secrets, on its way through the built command to a tape and the history. */
import { generateKeyPairSync } from "node:crypto"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { connect, run, sandbox, signalbox, textOf } from "./support/index.js"

/** Its tool `sh` runs a command, and `price` answers with its argument's length. */
const upstream = `
  import { execSync } from "node:child_process"
  import { createInterface } from "node:readline"
  const tools = ["sh", "price"].map((name) => ({ name, inputSchema: { type: "object" } }))
  const output = ({ command, token }) => (command ? String(execSync(command)) : \`price \${token.length}\`)
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line)
    const result = {
      initialize: () => ({ protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "sh", version: "1" } }),
      "tools/list": () => ({ tools }),
      "tools/call": () => ({ content: [{ type: "text", text: output(params.arguments) }] })
    }[method]?.()
    const answer = result ? { result } : { error: { code: -32601, message: "No such method" } }
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }))
  }`

const recording = async () => {
  const box = sandbox({ env: { LICENCE: "own&value<é>/7", PATH: process.env.PATH ?? "" } })
  onTestFinished(box.close)
  const server = [process.execPath, box.write("upstream.mjs", upstream)]
  const flags = ["--server", "sh", "--env", "LICENCE", "--record", "tape.jsonl"]
  return { box, client: await connect(box, signalbox("serve", ...flags, "--", ...server)) }
}

it.skipIf(process.platform === "win32")("no secret that git, cat, grep, sh or Node prints is kept", async () => {
  const { box, client } = await recording()
  const token = `gh${"p"}_${"a1B2c3D4e5F6".repeat(3)}`
  const pem = String(generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }))
  box.write("old.yml", `${token}\ndb:\n  password: letmein\n  host: orders\n${pem}`)
  box.write("new.yml", "db:\n  host: orders\n")
  box.write("print.cjs", "console.dir({ passwd: 'letmein', own: process.env.LICENCE }, { colors: true })")
  const commands = [
    "git diff --no-index old.yml new.yml",
    "git diff --no-index --color=always old.yml new.yml",
    "cat -n old.yml",
    "grep -Hn --color=always '[eQ]' old.yml",
    "export -p",
    'printf %s "$LICENCE" | base64',
    `"${process.execPath}" print.cjs`
  ]
  const printed: Array<string> = []
  for (const command of commands) printed.push(textOf(await client.callTool("sh", { command: `${command}; true` })))
  await client.close()

  const secrets = [token.slice(4, 16), "letmein", pem.split("\n")[1]?.slice(-12) ?? "", "own&value", "b3duJnZhbHVl"]
  expect(secrets.filter((secret) => printed.join().includes(secret))).toEqual(secrets)
  for (const kept of [readFileSync(join(box.cwd, "tape.jsonl"), "utf8"), (await run(box, ["tape", "export"])).stdout]) {
    expect(kept).toContain("host: orders")
    expect(secrets.filter((secret) => kept.includes(secret))).toEqual([])
  }
})

it("calls that differ only under a secret's name are replayed apart, from a tape and from the history", async () => {
  const { box, client } = await recording()
  const tokens = ["WETH", "DAI", "hunter2", "hunter22"]
  for (const token of tokens) await client.callTool("price", { token })
  await client.close()
  await run(box, ["tape", "export", "--stable", "--out", "history.jsonl"])
  for (const tape of ["tape.jsonl", "history.jsonl"]) {
    expect(readFileSync(join(box.cwd, tape), "utf8")).not.toContain("hunter2")
    const replay = await connect(box, signalbox("replay", tape))
    for (const token of tokens.toReversed()) {
      expect(textOf(await replay.callTool("price", { token }))).toBe(`price ${token.length}`)
    }
  }
})
