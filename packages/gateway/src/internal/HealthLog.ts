/** What has happened to one upstream, across all its instances, and the logging of it. */
import * as Effect from "effect/Effect"
import type { Health } from "../Health.js"
import { concealer } from "../Secrets.js"
import type { Upstream } from "../Upstream.js"
import type { GatewayContext } from "./GatewayContext.js"

const keptLines = 20
const maxLineLength = 1000
const maxRemembered = 200
const maxProblems = 50

type Facts = Pick<Health, "transport" | "revision" | "tools" | "restarts" | "error" | "exitCode" | "signal">

export class HealthLog {
  readonly conceal: (text: string) => string
  /** Whether the instance that stopped last was down by then. Stopping it mended nothing. */
  stoppedDown = false
  private readonly name: string
  private facts: Facts = { restarts: 0 }
  private readonly stderr: Array<string> = []
  /** Until it has started well, its first lines on stderr. A server that cannot start writes them at every try. */
  private said: Set<string> | undefined = new Set()
  private readonly problems = new Map<string, ReadonlyArray<string>>()

  constructor(
    upstream: Upstream,
    private readonly gateway: GatewayContext
  ) {
    this.name = upstream.name
    this.conceal = concealer(upstream.target)
  }

  get current(): Omit<Health, "state" | "instances" | "pids"> {
    return { name: this.name, ...this.facts, stderr: [...this.stderr], problems: [...this.problems.values()].flat() }
  }

  changed(): void {
    this.gateway.healthChanged()
  }

  note(facts: Partial<Facts>): void {
    this.facts = { ...this.facts, ...facts }
    this.changed()
  }

  connected(facts: Pick<Facts, "transport" | "revision">): void {
    this.said = undefined
    this.note({ ...facts, error: undefined })
  }

  restarted(): void {
    this.note({ restarts: this.facts.restarts + 1 })
  }

  failed(error: string): void {
    // A server that keeps failing in one way is not news each time.
    this.gateway.fork(error === this.facts.error ? Effect.logDebug(error) : Effect.logWarning(error))
    this.said ??= new Set()
    this.note({ error })
  }

  /** Takes a line of stderr that has been concealed. */
  wrote(line: string): void {
    const shown = line.slice(0, maxLineLength)
    if (this.stderr.push(shown) > keptLines) this.stderr.shift()
    const log = this.said?.has(shown) ? Effect.logDebug : Effect.logInfo
    if (this.said !== undefined && this.said.size < maxRemembered) this.said.add(shown)
    this.gateway.fork(log(`[${this.name}] ${shown}`))
    this.changed()
  }

  /** Replaces the problems of one topic, and logs those that are new. */
  report(topic: string, problems: ReadonlyArray<string>): void {
    const known = this.problems.get(topic) ?? []
    if (known.length === 0 && problems.length === 0) return
    const kept = problems.slice(0, maxProblems)
    if (problems.length > maxProblems) kept.push(`And ${problems.length - maxProblems} more like these.`)
    for (const problem of kept) {
      if (!known.includes(problem)) this.gateway.fork(Effect.logWarning(`Server '${this.name}': ${problem}`))
    }
    this.problems.set(topic, kept)
    this.changed()
  }
}
