import { httpPoster, openSession, stdioRequester } from "../support/clients.mjs"
import { drive, median } from "../support/measure.mjs"
import { Lab, programs } from "../support/processes.mjs"
import { atMost } from "../support/report.mjs"

const SESSIONS = 10_000
const STARTS = 15

const kilobytesPerSession = (argsFor) =>
  Lab.use(async (lab) => {
    const server = await lab.listen(argsFor)
    const post = httpPoster(lab, server.port)
    await drive(() => openSession(post), 200, 16)
    const before = await server.read("heap")
    await drive(() => openSession(post), SESSIONS, 16)
    return ((await server.read("heap")).heapBytes - before.heapBytes) / SESSIONS / 1000
  })

export const memory = async () => ({
  title: "Heap for each idle session, at 10,000 sessions",
  rows: [
    atMost("Signalbox, echo-server", await kilobytesPerSession((port) => [programs.echo, port]), "KB", 10),
    atMost(
      "signalbox serve",
      await kilobytesPerSession((port) => [programs.command, "serve", "--port", port]),
      "KB",
      10
    ),
    { name: "SDK 1.32", value: await kilobytesPerSession((port) => [programs.sdk1, port]), unit: "KB" }
  ]
})

/** Listing tools contacts no provider, so nothing needs to answer at these addresses. */
const providers = Object.fromEntries([
  ...["OPENAI", "GEMINI", "XAI", "ANTHROPIC"].map((name) => [`${name}_API_KEY`, "unused"]),
  ...["OPENAI", "GOOGLE_GEMINI", "XAI", "ANTHROPIC"].map((name) => [`${name}_BASE_URL`, "http://127.0.0.1:9"])
])

export const startup = () =>
  Lab.use(async (lab) => {
    const home = lab.home()
    const timeToList = async (args) => {
      const began = performance.now()
      const server = lab.start(args, { home, env: providers, probe: false })
      const { result } = await (await stdioRequester(server))("tools/list")
      const elapsed = performance.now() - began
      if (!(result?.tools.length > 0)) throw new Error(`No tools were listed:\n${server.stderr()}`)
      await server.stop()
      return elapsed
    }
    const contenders = [[programs.command, "serve"], [programs.sdk1], [programs.sdk2]]
    const times = contenders.map(() => [])
    for (let turn = 0; turn <= STARTS; turn++) {
      for (const [index, args] of contenders.entries()) times[index].push(await timeToList(args))
    }
    const [ours, sdk1, sdk2] = times.map((all) => median(all.slice(1)))
    const rows = [
      { name: "signalbox serve, four providers", value: ours, unit: "ms" },
      { name: "The same, its very first start", value: times[0][0], unit: "ms" },
      { name: "SDK 1.32, one tool", value: sdk1, unit: "ms" },
      { name: "SDK 2.6, one tool", value: sdk2, unit: "ms" },
      atMost("Signalbox over the faster SDK", ours / Math.min(sdk1, sdk2), "x", 1.25)
    ]
    return { title: "From spawn to the answer to tools/list", rows }
  })
