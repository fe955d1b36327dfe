// Effect 4 needs a newer Node than Signalbox does, so here both run on Node 24.
import { execFileSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { delimiter, dirname, join } from "node:path"
import { httpCaller } from "../support/clients.mjs"
import { compare } from "../support/measure.mjs"
import { Lab, programs, root } from "../support/processes.mjs"
import { atLeast, costRow } from "../support/report.mjs"

const title = "HTTP on Node 24, beside Effect 4's McpServer"
const folder = dirname(programs.effect4)

const versionOf = (node) => execFileSync(node, ["--version"], { encoding: "utf8" })

/** Where CI keeps it, unless this is Node 24 already. */
const findNode24 = () =>
  [process.execPath, join(process.env.NODE_24 ?? join(root, ".cache/node-24"), "bin/node")].find(
    (node) => existsSync(node) && versionOf(node).startsWith("v24.")
  )

const manifestIn = (path) => JSON.parse(readFileSync(join(path, "package.json"), "utf8"))

const install = (node) => {
  const installed = join(folder, "node_modules/effect")
  if (existsSync(installed) && manifestIn(installed).version === manifestIn(folder).dependencies.effect) return
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], {
    cwd: folder,
    env: { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH },
    stdio: ["ignore", "ignore", "inherit"]
  })
}

const rowsFor = (node, era, sessions) =>
  Lab.use(async (lab) => {
    const contender = async (program) => {
      const server = await lab.listen((port) => [program, port], { node })
      return { server, call: await httpCaller(lab, server, { sessions }) }
    }
    const { ours, peer } = await compare({
      ours: await contender(programs.echo),
      peer: await contender(programs.effect4)
    })
    return [
      costRow(`Signalbox, ${era}`, ours),
      costRow(`Effect 4, ${era}`, peer),
      atLeast(`Effect 4 over Signalbox, ${era}`, peer.cpu / ours.cpu, "x", 1)
    ]
  })

export const effect4 = async () => {
  const node = findNode24()
  if (node === undefined) {
    return { title: `${title}: NOT measured. Set NODE_24 to a folder whose bin/node is Node 24.`, rows: [] }
  }
  install(node)
  return { title, rows: [...(await rowsFor(node, "one session", 1)), ...(await rowsFor(node, "2026-07-28", 0))] }
}
