/**
 * Each real agent does one job against Playwright and server-filesystem: directly, with the servers wrapped by `init`,
 * and with them aggregated. What its model is shown must be the same. `.ci/steps/70-agents.sh` runs this.
 */
import { readdirSync, rmSync } from "node:fs"
import { join, resolve } from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import {
  connect,
  mockProviders,
  type Providers,
  run,
  type Sandbox,
  sandbox,
  signalbox,
  start
} from "../support/index.js"
import { listenOn } from "../team/support.js"
import { type Agent, agents, type Mode, prepare, programs, RUN_MILLIS, type Servers } from "./agents.js"
import { playModel, type Script } from "./model.js"

const PAGE = `<title>Shop</title><button onclick="this.textContent = 'Sold'">Buy</button>`
const LONG_ANSWER = Array.from({ length: 900 }, (_, n) => `Finding ${n}: the "lock" is taken after the check.`)

const servers: Servers = {
  pw: {
    command: join(programs, "playwright-mcp"),
    args: ["--headless", "--no-sandbox", "--executable-path", process.env.CHROMIUM ?? ""]
  },
  fs: { command: join(programs, "mcp-server-filesystem"), args: ["."] }
}

const on = (tool: string, more = "true") => `server == 'fs' && tool.endsWith('${tool}') && ${more}`

const rules = [
  { name: "three", when: on("create_directory"), action: "limit", max: 3, per: "1h" },
  { name: "shorten", when: on("read_text_file", "args.path == 'list.txt'"), action: "modify", args: { head: 1 } },
  {
    name: "hide",
    when: on("read_text_file", "args.path == 'salary.txt'"),
    phase: "response",
    action: "modify",
    result: { content: [{ type: "text", text: "Withheld by policy." }] }
  }
]

type Step = readonly [server: string, tool: string, args: object]

/** The calls that are made in every mode. The browser's state must last from the first to the fourth. */
const errands = (page: string): Readonly<Record<string, Step>> => ({
  open: ["pw", "browser_navigate", { url: page }],
  click: ["pw", "browser_evaluate", { function: "() => document.querySelector('button').click()" }],
  look: ["pw", "browser_snapshot", {}],
  shoot: ["pw", "browser_take_screenshot", { type: "png", scale: "css" }],
  write: ["fs", "write_file", { path: "note.txt", content: 'Café "ouvert"\n' }],
  read: ["fs", "read_text_file", { path: "note.txt" }],
  fail: ["fs", "read_text_file", { path: "absent.txt" }]
})

/** What the model was shown after each step, by the step's name. */
type Shown = Record<string, string>

function* job(agent: Agent, mode: Mode, site: string, shown: Shown): Script {
  const nameOf = (server: string, tool: string) =>
    mode === "aggregated" && server !== "signalbox"
      ? (["signalbox", `${server}__${tool}`] as const)
      : ([server, tool] as const)
  const call = (...[server, tool, args]: Step) => agent.call(...nameOf(server, tool), args)
  const steps = Object.entries(errands(site))

  if (agent.load) shown.definitions = yield agent.load(steps.map(([, [server, tool]]) => nameOf(server, tool)))
  for (const [name, step] of steps) shown[name] = yield call(...step)
  if (mode === "direct") return

  if (agent.load) yield agent.load([nameOf("fs", "create_directory"), ["signalbox", "get_result"]])
  for (const n of [1, 2, 3, 4]) shown[`limited ${n}`] = yield call("fs", "create_directory", { path: `made/${n}` })
  shown.edited = yield call("fs", "read_text_file", { path: "list.txt" })
  shown.hidden = yield call("fs", "read_text_file", { path: "salary.txt" })
  if (mode === "aggregated") return

  for (const words of ["second opinion", "code review"]) if (agent.search) shown[words] = yield agent.search(words)
  const context = agent.id === "claude-code" ? ["lock.ts", "../lib"] : ["lock.ts"]
  shown.answer = yield call("signalbox", "chat", { instructions: "Is there a race?", context })
  shown.pages = yield call("signalbox", "chat", { instructions: "List every finding" })
  const job_id = /job_[\da-f]{20}/.exec(shown.pages)?.[0]
  for (let page = 2; page < 10 && !shown.pages.includes(`Finding ${LONG_ANSWER.length - 1}`); page++) {
    shown.pages += yield call("signalbox", "get_result", { job_id, page })
  }
}

/** Without what differs between two runs of one job: the calls' ids, times, and the prefixes of aggregated tools. */
const steady = (text = ""): string =>
  text
    .replace(/call_\d+|[\da-f]{8}-[\da-f-]{27}|\w+-blob-\d+-\w+/g, "ID")
    .replace(/\d{4}-\d\d-\d\dT[\d:.-]+Z/g, "TIME")
    .replace(/Wall time:? [\d.]+/g, "Wall time")
    .replace(/(signalbox_+)?(?<![a-z])(pw|fs)_+/g, "")

const servePage = async (box: Sandbox): Promise<string> =>
  (await listenOn(box, (_, response) => response.setHeader("content-type", "text/html").end(PAGE))).origin

let providers: Providers
beforeAll(async () => {
  providers = await mockProviders([
    { match: { userMessage: "List every finding" }, response: { content: LONG_ANSWER.join("\n") }, chunkSize: 4000 },
    { match: {}, response: { content: "The lock is taken too late." } }
  ])
})
afterAll(() => providers.close())

describe.each(agents)("$id", (agent) => {
  let box: Sandbox
  let page: string
  let direct: Shown

  const perform = async (mode: Mode): Promise<Shown> => {
    for (const path of ["note.txt", "made", ".playwright-mcp", box.home]) {
      rmSync(resolve(box.cwd, path), { recursive: true, force: true })
    }
    for (const [path, text] of Object.entries(agent.files(mode === "aggregated" ? {} : servers, box.cwd))) {
      box.write(`../user/${path}`, text)
    }
    if (mode !== "direct") {
      box.configure({ rules, ...(mode === "aggregated" && { mcpServers: servers, gateway: { listWait: "25s" } }) })
      const args = ["init", "--yes", "--wrap", "--client", agent.id]
      expect(await run(box, args, { env: providers.envOf.openai })).toMatchObject({ code: 0 })
    }
    const shown: Shown = {}
    const model = await playModel(job(agent, mode, page, shown))
    box.defer(model.close)
    const { env, ...program } = agent.launch(model.url, mode)
    const running = start(box, program, { ...providers.envOf.openai, ...env })
    running.child.stdin.end()
    const { code, stdout, stderr } = await running.ended
    const tools = (model.offered[agent.load ? 1 : 0] ?? []).filter(({ name }) => /^(mcp_+)?(pw|fs)_/.test(String(name)))
    expect(code, stdout + stderr).toBe(0)
    return { ...shown, tools: JSON.stringify(tools.toSorted((a, b) => String(a.name).localeCompare(String(b.name)))) }
  }

  beforeAll(async () => {
    box = prepare(sandbox())
    page = await servePage(box)
    direct = await perform("direct")
  }, RUN_MILLIS)
  afterAll(() => box.close())

  it("does the job without Signalbox", () => {
    expect(direct.look).toContain("Sold")
    expect(direct.shoot).toContain("iVBORw0KGgo")
    expect(direct.read).toContain("ouvert")
    expect(direct.fail).toContain("ENOENT")
    expect(`${direct.tools}${direct.definitions}`).toContain("Navigate to a URL")
  })

  describe.each(["wrapped", "aggregated"] as const)("with its servers %s", (mode) => {
    let shown: Shown
    let consulted: string
    beforeAll(async () => {
      const before = providers.requests.length
      shown = await perform(mode)
      consulted = JSON.stringify(providers.requests.slice(before).map(({ body }) => body))
    }, RUN_MILLIS)

    it.each(Object.keys(errands("")))("shows the model the same result of '%s'", (step) => {
      expect(steady(shown[step])).toBe(steady(direct[step]))
    })

    it("leaves the browser's files in the project", () => {
      expect(readdirSync(join(box.cwd, ".playwright-mcp"))).toContainEqual(expect.stringMatching(/\.png$/))
    })

    it("counts each call once, against a limit and in the history", async () => {
      expect(readdirSync(join(box.cwd, "made"))).toEqual(["1", "2", "3"])
      expect(shown["limited 4"]).toContain("'three'")
      const { stdout } = await run(box, ["history", "--json", "--where", "tool.endsWith('write_file')"])
      expect(JSON.parse(stdout)).toMatchObject([{ method: "tools/call", outcome: "ok" }])
    })

    it("tells the model that a rule edited its call", () => {
      expect(shown.edited).toContain("Rule 'shorten' edited this call")
      expect(shown.edited).toContain("first line")
      expect(shown.edited).not.toContain("second line")
    })

    it("keeps from the model what a rule removed", () => {
      expect(shown.hidden).toContain("Withheld by policy.")
      expect(shown.hidden).not.toContain("123456")
    })

    if (mode === "aggregated") return

    it("shows the model the same tools, whose results may also hold a rule's notice", () => {
      expect(JSON.parse(shown.tools ?? "")).toEqual(JSON.parse(direct.tools ?? ""))
      // Codex offers no MCP tool by itself: its model reads their declarations.
      if (agent.id !== "codex") return
      expect(steady(shown.definitions).replaceAll(" signalbox_notice?: string;", "")).toBe(steady(direct.definitions))
    })

    it("consults a model about the project's files, and shows the answer once", () => {
      expect(consulted).toContain("lockIsTakenLate")
      expect(shown.answer?.match(/The lock is taken too late/g)).toHaveLength(1)
    })

    it("shows the whole of a long answer, each line once", () => {
      expect(shown.pages).toMatch(/job_[\da-f]{20}/)
      expect(shown.pages?.match(/Finding \d+/g)).toEqual(LONG_ANSWER.map((line) => line.split(":")[0]))
    })

    if (agent.id === "claude-code") {
      it("consults about a folder given with --add-dir", () => {
        expect(consulted).toContain("poolIsShared")
      })
    }

    if (agent.search) {
      it.each(["second opinion", "code review"])("finds chat by searching for '%s'", (words) => {
        expect(shown[words]).toMatch(/mcp__signalbox__chat\b/)
      })
    }
  })
})

it("verifies a tape of Playwright's, once the times in its text are ignored", async ({ onTestFinished }) => {
  const box = prepare(sandbox())
  onTestFinished(box.close)
  const playwright = ["--", servers.pw?.command ?? "", ...(servers.pw?.args ?? []), "--isolated"]
  const client = await connect(box, signalbox("serve", "--record", "pw.jsonl", ...playwright))
  for (const [server, tool, args] of Object.values(errands(await servePage(box)))) {
    if (server === "pw") await client.callTool(tool, { ...args })
  }
  await client.close()
  const verify = (...flags: ReadonlyArray<string>) =>
    run(box, ["tape", "verify", "pw.jsonl", "--writes", ...flags, ...playwright])
  expect(await verify()).toMatchObject({ code: 1, stdout: expect.stringContaining(".playwright-mcp/page-") })
  expect(await verify("--ignore-text", "\\d{4}-\\d\\d-\\d\\dT[\\d-]+Z")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("4 same, 0 different")
  })
})
