/** A consultation whose model calls its tools for files once, in a project that overflows its window. */
import { filler, project } from "./project.js"
import type { Files } from "./tree.js"

export type ToolCall = readonly [name: string, args: object]

interface Options {
  readonly context?: ReadonlyArray<string>
  readonly model?: string
  readonly window?: number
  /** Before the consultation. */
  readonly prepare?: (root: string) => void
  /** Between packing and the calls. */
  readonly meanwhile?: (root: string) => void
}

export const lookUp = async (
  files: Files,
  calls: ReadonlyArray<ToolCall> | ((root: string) => ReadonlyArray<ToolCall>),
  { context = ["src"], meanwhile, model = "small", prepare, window = 16_000 }: Options = {}
) => {
  const one = project(
    { ...filler(40), ...files },
    {
      model,
      can: { contextWindow: window, maxOutputTokens: 2_000 },
      access: { restrict: [{ paths: ["customer"], only: ["other"] }] }
    }
  )
  prepare?.(one.root)
  const toolCalls = (typeof calls === "function" ? calls(one.root) : calls).map(([name, args]) => ({
    name,
    arguments: args
  }))
  const answer = await one.ask({
    context,
    replies: ({ messages }) => {
      if (messages.length > 1 || toolCalls.length === 0) return "Done."
      meanwhile?.(one.root)
      return { toolCalls }
    }
  })
  const last = one.requests.at(-1)?.messages.at(-1)
  return { ...one, answer, results: last?.role === "tool" ? last.results.map(({ text }) => text) : [] }
}

/** The numbered lines of a text's frames, as grep writes them. */
export const unframed = (text = ""): Array<string> =>
  [...text.matchAll(/<file-(\w+) path="([^"]+)"[^\n]*>\n(.*?)<\/file-\1>/gs)].flatMap(([, , path, body = ""]) =>
    Array.from(body.matchAll(/^(\d+)\|(.*)/gm), ([, number, line]) => `${path}:${number}:${line}`)
  )
