import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { httpBytes, resultIn, stdioBytes } from "../support/byteClients.mjs"
import { median } from "../support/measure.mjs"
import { Lab, programs, root } from "../support/processes.mjs"
import { atMost } from "../support/report.mjs"
import { fill, logLine, shapes, textResult } from "../support/shapes.mjs"

const MB = 1_000_000
const ROUNDS = 3

const upstream = join(root, "bench/servers/large.mjs")
const wrapping = ["--", process.execPath, upstream]

const timed = async (work) => {
  const began = performance.now()
  const value = await work()
  return { value, millis: performance.now() - began }
}

/** The median of what `measure` returns. */
const medianOf = async (rounds, measure) => {
  const all = []
  for (let round = 0; round < rounds; round++) all.push(await measure(round))
  return median(all)
}

const timeOf = (work) => medianOf(ROUNDS, async () => (await timed(work)).millis)

const expectResult = (chunks, expected) => {
  const result = resultIn(chunks)
  if (result !== expected) throw new Error(`Wrong result: ${result.slice(0, 300)}\nExpected: ${expected.slice(0, 300)}`)
}

/** Saves a result for the upstream to read. */
const saved = (lab, json) => {
  const file = join(lab.home(), "result.json")
  writeFileSync(file, json)
  return file
}

/** Makes small calls, one after another, from before the large call until the history has taken that. */
const longestWait = async (call, file, json) => {
  let until = Number.POSITIVE_INFINITY
  const large = call("read", { file }).finally(() => {
    until = performance.now() + 200
  })
  let longest = 0
  for (let count = 0; performance.now() < until; count++) {
    const { value, millis } = await timed(() => call("echo", { message: `call ${count}` }))
    expectResult(value, textResult(`call ${count}`))
    longest = Math.max(longest, millis)
  }
  expectResult(await large, json)
  return longest
}

export const waits = () =>
  Lab.use(async (lab) => {
    const remote = await lab.listen((port) => [upstream, "--port", port], { probe: false })
    const env = { UPSTREAM: `http://127.0.0.1:${remote.port}/mcp` }
    const listener = await lab.listen((port) => [programs.command, "serve", "--port", port, "--url", "UPSTREAM"], {
      env
    })
    const clients = {
      stdio: await stdioBytes(lab.start([programs.command, "serve", ...wrapping])),
      HTTP: await httpBytes(lab, listener)
    }
    const rows = []
    for (const [shape, make] of Object.entries(shapes)) {
      const json = make(30 * MB)
      const file = saved(lab, json)
      const parsing = await timeOf(() => JSON.parse(json))
      rows.push({ name: `${shape}: JSON.parse`, value: parsing, unit: "ms" })
      for (const [transport, call] of Object.entries(clients)) {
        const wait = await medianOf(ROUNDS, () => longestWait(call, file, json))
        rows.push(atMost(`  The longest wait on ${transport} (${wait.toFixed(0)} ms)`, wait / parsing, "x", 2))
      }
    }
    return { title: "A small call behind a result of 30 MB from the same server, with history", rows }
  })

/** Each has a pattern, and makes the nth value that it matches. */
const secrets = {
  "E-mail addresses": [String.raw`[\w.+-]+@[\w-]+\.[\w.-]+`, (n) => `user.${n}@example.com`],
  "Card numbers": [String.raw`\b(?:\d[ -]?){12,15}\d\b`, (n) => `4111 1111 1111 ${1000 + (n % 9000)}`],
  "Tokens with a prefix": ["tok_[A-Za-z0-9]{24,}", (n) => `tok_${String(n).padStart(32, "aB3")}`],
  "Tokens without one": [String.raw`(?i)\b[0-9a-f]{40}\b`, (n) => String(n).padStart(40, "9fE")]
}

const recordsOf = (values) => values.map((value, n) => ({ id: n, line: logLine(n), by: value }))

/** Each makes a result that has one of the values in every line or record. */
const forms = {
  text: (values) => textResult(values.map((value, n) => `${logLine(n)} by ${value} (ok)`).join("\n")),
  "JSON in a text": (values) => textResult(JSON.stringify(recordsOf(values))),
  structured: (values) => JSON.stringify({ content: [], structuredContent: { records: recordsOf(values) } }),
  both: (values) => {
    const structuredContent = { records: recordsOf(values) }
    return JSON.stringify({ content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent })
  }
}

export const redaction = () =>
  Lab.use(async (lab) => {
    const rules = Object.entries(secrets).map(([name, [pattern]], index) => ({
      name: `rule-${index}`,
      phase: "response",
      when: `args.hides == '${name}'`,
      action: "redact",
      patterns: [pattern]
    }))
    const config = { rules, history: false }
    const server = lab.start([programs.command, "serve", ...wrapping], { config })
    const call = await stdioBytes(server)
    const cpuOf = async (args, expected) => {
      const before = await server.read()
      expectResult(await call("read", args), expected)
      return ((await server.read()).cpuMicros - before.cpuMicros) / 1000
    }
    const count = fill(1.5 * MB, logLine).length
    const resultOf = (form, make) => form(Array.from({ length: count }, (_, n) => make(n)))

    const sample = shapes["One long text"](30 * MB)
    const parsing = await timeOf(() => JSON.parse(sample))
    const rows = [{ name: "JSON.parse of 30 MB of text", value: parsing, unit: "ms" }]

    for (const [hides, [, make]] of Object.entries(secrets)) {
      for (const [name, form] of Object.entries(forms)) {
        const json = resultOf(form, make)
        const hidden = resultOf(form, () => "[redacted]")
        const file = saved(lab, json)
        // The first calls also compile the code.
        for (let round = 0; round < 2; round++) await cpuOf({ file, hides }, hidden)
        const added = await medianOf(
          5,
          async () => (await cpuOf({ file, hides }, hidden)) - (await cpuOf({ file, hides: "" }, json))
        )
        const perMegabyte = added / (json.length / MB)
        rows.push(atMost(`${hides}, ${name} (${perMegabyte.toFixed(0)} ms)`, perMegabyte / parsing, "x", 0.7))
      }
    }
    return {
      title: "The CPU time that a redact pattern adds for each MB of a result, over that of parsing 30 MB",
      rows
    }
  })

const verbs = "create list get update delete search export archive assign merge approve restore watch".split(" ")
const nouns = "issue branch invoice customer page channel table ticket release user file event order alarm".split(" ")

/** About 1 KB, as the tools of public servers are. */
const toolOf = (n) => {
  const [verb, noun, other] = [verbs[n % verbs.length], nouns[n % nouns.length], nouns[(n * 5 + 3) % nouns.length]]
  const parameter = (name) => ({ type: "string", description: `The ${name} of the ${noun}, as service${n} shows it` })
  const parameters = ["id", "owner", "title", "state", "label", "cursor"].map((name) => [name, parameter(name)])
  return {
    name: `${verb}_${noun}_${n}`,
    description:
      `Use this to ${verb} one ${noun} in the workspace of service${n}. The reply has its fields, its ${other} and ` +
      "the time of its last change. It fails if the account lacks the permission, or if the limit on requests is " +
      `reached. To work on many at once, look for them first, and pass each ${noun} by the id that the search gave.`,
    inputSchema: { type: "object", properties: Object.fromEntries(parameters), required: ["id"] }
  }
}

const searchTimes = async (lab, flags) => {
  const config = {
    gateway: { findTools: true },
    mcpServers: { all: { command: process.execPath, args: [upstream, ...flags] } }
  }
  const call = await stdioBytes(lab.start([programs.command, "serve"], { config }))
  const search = async (n) => {
    const { name } = toolOf(n)
    const query = `${name.split("_", 2).join(" ")} in service${n}`
    const { value, millis } = await timed(() => call("find_tools", { query }))
    const found = JSON.parse(resultIn(value)).structuredContent?.tools[0]?.name
    if (found !== `all__${name}`) throw new Error(`The search for '${query}' found ${found}`)
    return millis
  }
  // With the server's own three, that makes 527. The last is new each time.
  const afterChange = await medianOf(9, async (round) => {
    const offered = [...Array(523).keys(), 1000 + round].map(toolOf)
    await call("call_tool", { name: "all__offer", arguments: { offered } })
    return search(1000 + round)
  })
  return { afterChange, unchanged: await medianOf(200, (round) => search(round * 2)) }
}

export const search = () =>
  Lab.use(async (lab) => {
    const announcing = await searchTimes(lab, [])
    const quiet = await searchTimes(lab, ["--quiet"])
    const list = JSON.stringify(Array.from({ length: 527 }, (_, n) => toolOf(n)))
    const parsing = await medianOf(50, async () => (await timed(() => JSON.parse(list))).millis)
    const rows = [
      { name: "JSON.parse of the list", value: parsing, unit: "ms" },
      { name: "A search after a change, which builds the index", value: announcing.afterChange, unit: "ms" },
      { name: "Any other search", value: announcing.unchanged, unit: "ms" },
      { name: "The same, if the server announces no changes", value: quiet.unchanged, unit: "ms" },
      atMost("A search over parsing the list", announcing.unchanged / parsing, "x", 3)
    ]
    return { title: "find_tools over 527 tools", rows }
  })
