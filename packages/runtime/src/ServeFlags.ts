/** The options of `serve`, declared once for its help and for a parser that is quicker to load than @effect/cli. */
import { parseArgs } from "node:util"

/** For each, the name of its value and its description. */
export const flags = {
  config: ["FILE", "The config file. Default: config.json in SIGNALBOX_HOME"],
  "default-config": ["FILE", "The config file to use if there is no --config and no config.json in SIGNALBOX_HOME"],
  home: ["FOLDER", "The folder for config.json and state, in place of SIGNALBOX_HOME"],
  port: ["N", "Serve Streamable HTTP and WebSocket at /mcp on this port, instead of stdio. 0 picks a free one"],
  host: ["H", "The address to listen on. Default: 127.0.0.1"],
  record: ["TAPE", "Record all traffic to this file, or add to the tape that is there"],
  server: ["NAME", "Proxy this one server of mcpServers. With a command or --url, the name that rules know it by"],
  url: ["URL", "Proxy the one server at this URL, or at the one in the environment variable of this name"],
  env: ["NAME,...", "The environment variables that the command gets, besides PATH, HOME and the like, or all"],
  headers: ["HEADER=NAME,...", "The headers to send to --url, each with the environment variable that holds it"]
} as const

/** The items of a flag that takes `A,B` and may be repeated. */
export const itemsOf = (lists: ReadonlyArray<string> = []): ReadonlyArray<string> =>
  lists.flatMap((list) => list.split(",")).flatMap((item) => item.trim() || [])

type Single = { readonly [Name in Exclude<keyof typeof flags, "env" | "headers">]?: string | undefined }

export interface Arguments extends Single {
  readonly env?: ReadonlyArray<string> | undefined
  readonly headers?: ReadonlyArray<string> | undefined
  readonly console?: boolean | undefined
  /** The words after `--`. */
  readonly command: ReadonlyArray<string>
}

/** Reads a well-formed command line. Anything else, such as `--help` or a typo, is left to the full parser. */
export const parse = (words: ReadonlyArray<string>): Arguments | undefined => {
  const end = words.includes("--") ? words.indexOf("--") : words.length
  if (words.length > 0 && end === words.length - 1) return undefined
  const options = {
    ...Object.fromEntries(Object.keys(flags).map((name) => [name, { type: "string" } as const])),
    env: { type: "string", multiple: true },
    headers: { type: "string", multiple: true },
    console: { type: "boolean" }
  } as const
  try {
    const { values } = parseArgs({ args: words.slice(0, end), options })
    return { ...values, env: itemsOf(values.env), headers: itemsOf(values.headers), command: words.slice(end + 1) }
  } catch {
    return undefined
  }
}
