/** How long the clients that we know wait for a call, unless their users have set another time. */
import type { Requestor } from "./Requestor.js"

interface Timeout {
  /** The start of the client's name, since proxies such as mcp-remote add to it. */
  readonly name: string
  readonly seconds: number
  /** Progress starts the time again, and a pause sends progress if it was asked for. */
  readonly isResetByProgress?: boolean
}

const timeouts: ReadonlyArray<Timeout> = [
  { name: "codex", seconds: 300 },
  { name: "gemini-cli", seconds: 600 },
  { name: "claude-ai", seconds: 60 },
  { name: "zed", seconds: 60 },
  { name: "claude-code", seconds: 60, isResetByProgress: true },
  { name: "opencode", seconds: 60, isResetByProgress: true }
]

/** The rest is for the answer to be stored and sent. */
const usedPart = 0.8

/** How many milliseconds after its arrival a call should be answered, if its client is known to give up. */
export const patienceOf = ({ caller, wantsProgress }: Requestor): number | undefined => {
  const client = caller.client?.name.toLowerCase()
  const timeout = timeouts.find(({ name }) => client?.startsWith(name))
  if (timeout === undefined || (timeout.isResetByProgress && wantsProgress)) return undefined
  return timeout.seconds * 1000 * usedPart
}
