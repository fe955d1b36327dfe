/** An approval counts for the server and the project that the approver was shown, and for no other of the same name. */
import { mkdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { connect, node, root, type Sandbox, signalbox, textOf, until } from "../support/index.js"
import { production } from "./production.js"

const upstream = join(root, "test/interception/upstream.mjs")
const sql = "TRUNCATE orders"

const setUp = (pause: object = { detachAfter: "1ms" }) => {
  const rules = [{ name: "writes", when: "server == 'db' && !readOnly", action: "pause", ...pause }]
  const made = production({ rules })
  onTestFinished(made.box.close)
  return { ...made, rules }
}

interface Wrapping {
  readonly project: string
  readonly journal?: string
  readonly env?: Record<string, string>
}

const wrap = async (box: Sandbox, { project, journal = "ran.jsonl", env = {} }: Wrapping) => {
  const cwd = join(box.cwd, project)
  mkdirSync(cwd, { recursive: true })
  const { command, args } = node(upstream, journal)
  const passed = Object.keys(env).flatMap((name) => ["--env", name])
  const agent = await connect(
    { ...box, cwd },
    signalbox("serve", "--server", "db", ...passed, "--", command, ...args),
    { env }
  )
  return async () => textOf(await agent.callTool("write", { sql }))
}

it.each<[string, Wrapping, Wrapping]>([
  ["project", { project: "staging" }, { project: "prod" }],
  ["argument", { project: "shop", journal: "staging" }, { project: "shop", journal: "prod" }],
  [
    "secret",
    { project: "shop", env: { DB_PASSWORD: "staging-1" } },
    { project: "shop", env: { DB_PASSWORD: "prod-2" } }
  ]
])("keeps an approval from a server that differs by its %s", async (_, staging, prod) => {
  const { box, held, pauses } = setUp()
  expect(await (await wrap(box, staging))()).toContain("waiting for approval")
  await pauses("resume", (await held(sql)).id)
  expect(await (await wrap(box, prod))()).toContain("waiting for approval")
  expect(await (await wrap(box, staging))()).toContain(`ran {"sql":"${sql}"}`)
})

it("shows the approver the project and the server, without its secrets", async () => {
  const { box, held, pauses } = setUp()
  const env = {
    DATABASE_URL: "postgres://app:hunter2x@staging.example.com/shop",
    API_TOKEN: "opensesame",
    STAGE: "staging"
  }
  await (await wrap(box, { project: "staging", env }))()
  const project = join(box.cwd, "staging")
  const pause = await held(sql)
  expect(pause.project).toBe(project)
  const [table, shown, decided] = [
    await pauses("list"),
    await pauses("show", pause.id),
    await pauses("resume", pause.id)
  ]
  expect(table.stdout).toContain(project)
  for (const { stdout, stderr } of [table, shown, decided]) {
    expect(stdout + stderr).toContain("DATABASE_URL=postgres://staging.example.com STAGE=staging")
    expect(stdout + stderr).toContain(`upstream.mjs ran.jsonl (in ${project})`)
    expect(stdout + stderr).not.toMatch(/hunter2x|opensesame/)
  }
})

it.each([
  ["as it is", []],
  ["with an edit", ["--args", '{"sql":"TRUNCATE carts"}']]
])("runs nothing that is approved %s after the config has given its server's name to another", async (_, edit) => {
  const { box, rules, configure, held, pauses, ran } = setUp({})
  const agent = await connect(box, signalbox("serve"))
  const call = agent.callTool("db__write", { sql })
  const { id } = await held(sql)
  const journal = box.write("prod.jsonl", "")
  configure({ rules, mcpServers: { db: node(upstream, journal) } })
  await until(async () => {
    await agent.callTool("db__query", { sql: "select" })
    return readFileSync(journal, "utf8") !== ""
  }, "the new server")
  await pauses("resume", id, ...edit)
  expect(textOf(await call)).toMatch(/another server.*It did not run/)
  expect([ran("TRUNCATE"), readFileSync(journal, "utf8").includes("TRUNCATE")]).toEqual([[], false])
})
