import { useEffect, useState } from "preact/hooks"
import type { Tallies, Tally } from "../../../api/Shapes.js"
import { json, sleep, withQuery } from "../../lib/api.js"

const pollMillis = 1000

const sum = (a: Tally | undefined, b: Tally): Tally =>
  a === undefined
    ? b
    : { rule: b.rule, acted: a.acted + b.acted, failed: a.failed + b.failed, lastAt: Math.max(a.lastAt, b.lastAt) }

/** How often each rule acted, by its name, once the whole history has been counted. Then it keeps up. */
export const useTallies = (): ReadonlyMap<string, Tally> | undefined => {
  const [shown, setShown] = useState<ReadonlyMap<string, Tally>>()
  useEffect(() => {
    const stop = new AbortController()
    const { signal } = stop
    const follow = async () => {
      const totals = new Map<string, Tally>()
      let after: number | undefined
      while (!signal.aborted) {
        // An outage has its own banner, and the next poll tries again.
        const read = () => json<Tallies>(withQuery("rules/tallies", { after }), { signal }).catch(() => undefined)
        const stretch = document.hidden ? undefined : await read()
        for (const tally of stretch?.tallies ?? []) totals.set(tally.rule, sum(totals.get(tally.rule), tally))
        after = stretch?.next ?? after
        if (stretch?.more) continue
        if (stretch !== undefined) setShown(new Map(totals))
        await sleep(pollMillis)
      }
    }
    void follow()
    return () => stop.abort()
  }, [])
  return shown
}
