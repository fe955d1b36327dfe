/** Runs the official conformance suite and reads its verdict on each scenario. */
import { mkdtempSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { start } from "./process.js"
import { type Env, loopbackPreload, type Program, root, type Sandbox } from "./sandbox.js"

export type Revision = "2025-11-25" | "2026-07-28"

export interface Verdicts {
  readonly passed: ReadonlyArray<string>
  /** Why each failed scenario failed. One that left no result has failed. */
  readonly failed: Readonly<Record<string, string>>
}

export interface Report extends Verdicts {
  /** `passed` and `failed` are the scenarios that the revision requires. These ran too. */
  readonly unscored: Verdicts
  readonly output: string
}

interface Check {
  readonly id: string
  readonly status: string
  readonly errorMessage?: string
}

type Leg = "server" | "client"

const suite = join(root, "node_modules/@modelcontextprotocol/conformance")
const shim = pathToFileURL(join(root, "test/support/conformance-shim.mjs")).href

/** The scenarios that a revision requires of a server or a client. */
export const scored = (leg: Leg, revision: Revision): ReadonlyArray<string> => {
  const yaml = readFileSync(join(suite, "requirements", `${revision}.yaml`), "utf8")
  const list = yaml.split(/^(?=\w+:)/m).find((block) => block.startsWith(`${leg}:`)) ?? ""
  return [...list.matchAll(/^ {2}- (\S+)/gm)].map(([, name = ""]) => name)
}

/** Results are in `[server-]SCENARIO-TIMESTAMP/checks.json`. */
const readChecks = (folder: string, leg: Leg): ReadonlyMap<string, ReadonlyArray<Check>> =>
  new Map(
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith("checks.json"))
      .map((path) => {
        const name = path.replaceAll("\\", "/").replace(/-\d{4}-\d\d-\d\dT[^/]*\/checks\.json$/, "")
        return [
          leg === "server" ? name.replace(/^server-/, "") : name,
          JSON.parse(readFileSync(join(folder, path), "utf8"))
        ]
      })
  )

const judge = (names: ReadonlyArray<string>, results: ReadonlyMap<string, ReadonlyArray<Check>>): Verdicts => {
  const failed: Record<string, string> = {}
  for (const name of names) {
    const checks = results.get(name) ?? []
    const failures = checks.filter(({ status }) => status === "FAILURE")
    if (checks.length === 0) failed[name] = "no result"
    if (failures.length > 0) failed[name] = failures.map(({ id, errorMessage }) => `${id}: ${errorMessage}`).join("; ")
  }
  return { passed: names.filter((name) => !(name in failed)), failed }
}

export interface SuiteOptions {
  /** Run and score this scenario alone. */
  readonly scenario?: string
  readonly env?: Env
}

const runSuite = async (
  box: Sandbox,
  leg: Leg,
  target: Array<string>,
  revision: Revision,
  options: SuiteOptions
): Promise<Report> => {
  const folder = mkdtempSync(join(box.cwd, "conformance-"))
  const { scenario } = options
  const selection =
    scenario === undefined ? ["--requirements", revision] : ["--scenario", scenario, "--spec-version", revision]
  const preloads = ["--require", loopbackPreload, "--import", shim]
  const args = [
    ...preloads,
    join(suite, "dist/index.js"),
    leg,
    ...target,
    ...selection,
    "--timeout",
    "90000",
    "-o",
    folder
  ]
  const { stdout, stderr } = await start(box, { command: process.execPath, args }, options.env).ended
  const results = readChecks(folder, leg)
  const required = scenario === undefined ? scored(leg, revision) : [scenario]
  const others = [...results.keys()].filter((name) => !required.includes(name))
  return { ...judge(required, results), unscored: judge(others, results), output: stdout + stderr }
}

export const serverConformance = (
  box: Sandbox,
  url: string,
  revision: Revision,
  options: SuiteOptions = {}
): Promise<Report> => runSuite(box, "server", ["--url", url], revision, options)

/** The suite starts `client` for each scenario, with the URL as its last argument. */
export const clientConformance = (
  box: Sandbox,
  client: Program,
  revision: Revision,
  options: SuiteOptions = {}
): Promise<Report> =>
  runSuite(
    box,
    "client",
    ["--command", [client.command, ...client.args].map((word) => JSON.stringify(word)).join(" ")],
    revision,
    options
  )
