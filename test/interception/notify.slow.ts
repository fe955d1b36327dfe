import { chmodSync, existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { json } from "node:stream/consumers"
import { expect, it } from "vitest"
import { connect, connectToSignalbox, pairings, run, serve, signalbox, start, textOf, until } from "../support/index.js"
import { listenOn } from "../team/support.js"
import { production } from "./production.js"

const rule = { name: "writes", action: "pause", reason: "It is <!channel> production" }
const secret = "sk-proj-4fJ9aQ2mZx7Lk0Pw3Tn8Vb5Yc1Hd6Rs"

it("tells the desktop, a command and a webhook, and shows in history --follow", async ({ onTestFinished }) => {
  const { box, configure, pauses } = production({})
  onTestFinished(box.close)
  const posts: Array<{ text: string; link: string; pause: { id: string; args?: string } }> = []
  const { origin } = await listenOn(box, async (request, response) => {
    posts.push((await json(request)) as (typeof posts)[number])
    response.writeHead(posts.length === 1 ? 200 : 500).end()
  })
  const desktop = box.write("bin/notify-send", `#!/bin/sh\nprintf '%s\\n' "$@" > ${box.cwd}/desktop.txt`)
  chmodSync(desktop, 0o755)
  const command = ["sh", "-c", `{ env; cat; } > ${box.cwd}/command.txt`]
  const notify = { desktop: process.platform === "linux", command, webhook: `${origin}/hook-key` }
  configure({ rules: [rule], notify })
  const server = await serve(box, ["--console"], { PATH: `${dirname(desktop)}:${box.env.PATH}`, MY_API_KEY: secret })
  const [, token = ""] = await server.logged(/#token=(\S+)/)
  const follower = start(box, signalbox("history", "--follow", "--where", "tool != ''"))
  await follower.logged(/Following/)
  const agent = await connect(box, server.url)
  const written = (name: string, text: string) =>
    until(() => {
      const all = existsSync(join(box.cwd, name)) ? readFileSync(join(box.cwd, name), "utf8") : ""
      return all.includes(text) && all
    }, name)

  const progress: Array<string | undefined> = []
  const call = agent.callTool(
    "db__write",
    { sql: "private words" },
    { onprogress: ({ message }) => progress.push(message) }
  )
  const { text, link, pause } = await until(() => posts[0], "the webhook")
  expect(link).toBe(server.url.replace("/mcp", `/console/#/pauses/id=${pause.id}`))
  expect(text).toContain("Approve db__write on db?\nRule 'writes': It is &lt;!channel&gt; production")
  const heard = [JSON.stringify(posts), await written("command.txt", '"pause":')]
  if (notify.desktop) heard.push(await written("desktop.txt", link))
  for (const hidden of [token, secret, "private words"]) expect(heard.join()).not.toContain(hidden)
  expect(await until(() => progress[0])).toContain(
    `Decide with \`signalbox pauses show ${pause.id} --home ${box.home}\``
  )
  await follower.logged(new RegExp(`waiting .*db__write .*pause ${pause.id}`))
  expect((await pauses("resume", pause.id, "--args", '{"sq":"x"}')).stderr).toContain("but it has 'sql'")
  await pauses("resume", pause.id)
  await call
  await until(() => /ok .*db__write .*rules: writes/.test(follower.stdout()), "the entry")
  expect((await follower.stop("SIGINT")).code).toBe(0)

  configure({ rules: [rule], notify: { webhook: notify.webhook, command: "no-such-program", args: true } })
  await server.logged(/Reloaded the config/)
  const second = agent.callTool("db__write", { sql: `use ${secret}` })
  await server.logged(/notify.webhook failed: .*500/)
  expect(posts[1]?.pause.args).toBe('{"sql":"use [redacted]"}')
  await pauses("resume", posts[1]?.pause.id ?? "")
  expect(textOf(await second)).toContain("ran")
  expect(server.stderr()).not.toContain("hook-key")
  expect(await run(box, ["notify"])).toMatchObject({ code: 1, stdout: expect.stringContaining("no such command") })
})

it.for(pairings)("asks the person at a client of $era on $transport", async (pairing, { onTestFinished }) => {
  const { box, ran } = production({ rules: [{ ...rule, approveIn: "client" }] })
  onTestFinished(box.close)
  const agent = await connectToSignalbox(box, {
    ...pairing,
    elicit: ({ message }) =>
      String(message).includes("drop") ? { action: "decline" } : { action: "accept", content: {} }
  })
  expect(textOf(await agent.callTool("db__write", { sql: "drop" }))).toContain("a person rejected it")
  await agent.callTool("db__migrate", { sql: "alter" })
  expect(ran("sql")).toEqual([{ tool: "migrate", sql: "alter", answer: "accept" }])
})

it("announces a hook's pause, and judges alike when notify names a variable that is not set", async (test) => {
  const { box, configure } = production({})
  test.onTestFinished(box.close)
  const heard = box.write("heard.json", "")
  const hook = async (command: string, notify: object) => {
    configure({ rules: [{ ...rule, detachAfter: "50ms" }], notify })
    const event = { hook_event_name: "PreToolUse", cwd: box.cwd, tool_name: "Bash", tool_input: { command } }
    return (await run(box, ["hook", "claude-code"], { input: JSON.stringify(event) })).stdout
  }
  expect(await hook("ls", { command: ["sh", "-c", `cat > ${heard}`] })).toContain("signalbox pauses show")
  await until(() => readFileSync(heard, "utf8").includes("Approve shell on builtin?"), "the notification")
  expect(await hook("pwd", { webhook: `\${UNSET_URL}` })).toContain("signalbox pauses show")
})
