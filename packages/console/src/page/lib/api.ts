import { parseJson, printJson } from "@signalbox/shared/Json"
import { Cell } from "./cell.js"
import { token } from "./token.js"

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when the server could not be reached. */
    readonly status: number
  ) {
    super(message)
  }
}

/** Why the server last refused the token. */
export const refused = new Cell<string | undefined>(undefined)

export type Query = Readonly<Record<string, string | number | undefined>>

export const withQuery = (path: string, query: Query): string => {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]))
  return `${path}?${new URLSearchParams(given)}`
}

export interface Options {
  readonly body?: unknown
  readonly signal?: AbortSignal
}

export const request = async (path: string, { body, signal }: Options = {}): Promise<Response> => {
  const response = await fetch(`api/${path}`, {
    signal,
    headers: { authorization: `Bearer ${encodeURI(token())}`, "content-type": "application/json" },
    ...(body !== undefined && { method: "POST", body: printJson(body) })
  }).catch(() => {
    throw new ApiError("Signalbox cannot be reached.", 0)
  })
  if (response.ok) return response
  const answer = await response.json().catch(() => undefined)
  const message = answer?.message ?? answer?.error?.message ?? `Signalbox answered with status ${response.status}.`
  if (response.status === 401) refused.set(message)
  throw new ApiError(message, response.status)
}

export const json = async <A>(path: string, options?: Options): Promise<A> =>
  parseJson<A>(await (await request(path, options)).text())

/** Reads an answer that has one JSON value to a line. */
export async function* lines<A>(path: string, options: Options): AsyncGenerator<A> {
  const reader = (await request(path, options)).body?.pipeThrough(new TextDecoderStream()).getReader()
  let rest = ""
  for (let part = await reader?.read(); part?.value !== undefined; part = await reader?.read()) {
    const [first, ...others] = part.value.split("\n")
    const complete = [rest + first, ...others]
    rest = complete.pop() ?? ""
    for (const line of complete) yield parseJson<A>(line)
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const sleep = (millis: number): Promise<void> => new Promise((done) => setTimeout(done, millis))
