import { useEffect, useState } from "preact/hooks"
import { ApiError, json, messageOf, sleep } from "./api.js"

export interface Loaded<A> {
  readonly value?: A
  readonly error?: string
  /** The HTTP status that came with the error. */
  readonly status?: number
}

interface Options {
  /** Loads again after this many milliseconds, while the page can be seen. */
  readonly every?: number
  /** Loads again when this changes. */
  readonly stamp?: unknown
}

const retryMillis = 2000

const mayPass = (error: unknown) => !(error instanceof ApiError) || error.status === 0 || error.status >= 500

/** What the API has at `path`. The last good value stays through an outage, but not a refusal. */
export const useLoad = <A>(path: string, { every, stamp }: Options = {}): Loaded<A> => {
  const [state, setState] = useState<Loaded<A> & { readonly path?: string }>({})
  useEffect(() => {
    const stop = new AbortController()
    const { signal } = stop
    const load = (): Promise<number | undefined> =>
      json<A>(path, { signal }).then(
        (value) => {
          if (!signal.aborted) setState({ path, value })
          return every
        },
        (error) => {
          const failure = { path, error: messageOf(error), status: error?.status }
          if (!signal.aborted) setState((last) => ({ ...(last.path === path && mayPass(error) && last), ...failure }))
          return mayPass(error) ? retryMillis : undefined
        }
      )
    const repeat = async () => {
      for (let wait = await load(); wait !== undefined && !signal.aborted; ) {
        await sleep(wait)
        if (!document.hidden && !signal.aborted) wait = await load()
      }
    }
    void repeat()
    return () => stop.abort()
  }, [path, every, stamp])
  return state.path === path ? state : {}
}

/** The time, renewed every second. */
export const useNow = (): number => {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [])
  return now
}
