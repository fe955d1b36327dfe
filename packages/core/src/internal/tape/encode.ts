import { printJson, printSorted, sizeOf } from "@signalbox/shared/Json"
import { localPrincipal } from "../../Call.js"
import type { Entry } from "../../TapeRecorder.js"

export const version = 1

export interface Options {
  /** The folder that the recorded client worked in. A replay elsewhere matches paths under it to its own. */
  readonly root?: string | undefined
  /** Leaves out times, sessions and clients, so that the same traffic gives the same bytes. */
  readonly stable?: boolean | undefined
}

export const header = ({ root }: Options): string => `${JSON.stringify({ signalbox: "tape", version, root })}\n`

export const gap = (lost: number): string => `${JSON.stringify({ lost })}\n`

const maxRemembered = 50_000

/** Small numbers in the order of first sight, in place of ids that differ from run to run. */
class Numbering {
  private readonly numbers = new Map<string, string>()
  private count = 0

  constructor(private readonly prefix: string) {}

  find(id: string): string | undefined {
    return this.numbers.get(id)
  }

  assign(id: string | undefined): string | undefined {
    if (id === undefined) return undefined
    if (!this.numbers.has(id)) {
      if (this.numbers.size === maxRemembered) {
        for (const old of [...this.numbers.keys()].slice(0, maxRemembered / 2)) this.numbers.delete(old)
      }
      this.numbers.set(id, `${this.prefix}${++this.count}`)
    }
    return this.numbers.get(id)
  }
}

const unless = <A>(usual: A, value: A): A | undefined => (value === usual ? undefined : value)

/**
 * Makes a function that writes an entry as a line: what says most comes first, what is usual is left out, and all that
 * differs from run to run comes last. Parameters have their keys sorted. Results keep the order that the server gave.
 */
export const encoder = (options: Options, idPrefix = ""): ((entry: Entry) => string) => {
  const [calls, sessions] = [new Numbering(idPrefix), new Numbering(idPrefix)]
  return (entry) => {
    const { method, tool, server, result, error, modifiedParams, originalAnswer, decisions } = entry
    const rest = printJson({
      result,
      error,
      outcome: entry.outcome,
      kind: unless("call", entry.kind),
      direction: unless("client-to-server", entry.direction),
      origin: unless("client", entry.origin),
      principal: unless(localPrincipal, entry.principal),
      readOnly: unless(false, entry.readOnly),
      decisions:
        decisions.length === 0
          ? undefined
          : decisions.map((each) =>
              options.stable && each.pause ? { ...each, pause: { ...each.pause, id: "" } } : each
            ),
      modifiedParams,
      originalAnswer,
      fingerprints: entry.fingerprints,
      // Only a call that has parts needs an id, so one more call changes no other line.
      id: calls.find(entry.id),
      parent: calls.assign(entry.parent),
      run: options.stable
        ? undefined
        : {
            at: new Date(entry.at).toISOString(),
            ms: Math.round(entry.durationMs * 10) / 10,
            client: entry.client,
            transport: entry.transport,
            session: sessions.assign(entry.session)
          }
    })
    return `${JSON.stringify({ method, tool, server }).slice(0, -1)},"params":${printSorted(entry.params)},${rest.slice(1)}\n`
  }
}

const heaviest = 64 * 1024 * 1024

/** About how many bytes an entry takes when written, found without writing it. The count stops soon after `most`. */
export const weigh = ({ params, modifiedParams, result, error, originalAnswer }: Entry, most = heaviest): number =>
  250 + sizeOf([params, modifiedParams, result, error, originalAnswer], most)
