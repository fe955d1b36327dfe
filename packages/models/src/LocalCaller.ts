/** What a caller in the same process, such as `signalbox ask`, can give and get beyond MCP. */
import { hash } from "node:crypto"
import * as Context from "effect/Context"

export interface Service {
  /** A text that is in no file. A call attaches it by putting `inputName(input)` in `context`. */
  readonly input?: Buffer | undefined
  /** Takes the text of each answer as it is written, before any rule has seen it. */
  readonly onText?: ((model: string, text: string) => void) | undefined
}

export class LocalCaller extends Context.Reference<LocalCaller>()("signalbox/LocalCaller", {
  defaultValue: (): Service => ({})
}) {}

/** It differs with the content, so that calls about different inputs never share a job. */
export const inputName = (input: Buffer): string => `stdin-${hash("sha256", input).slice(0, 12)}`

export const isInput = (path: string): boolean => /[/\\]stdin-[0-9a-f]{12}$/.test(path)
