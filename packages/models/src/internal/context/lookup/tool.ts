/** What the tools that look around the attached files have in common. */
import { asText } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import { ContextError } from "../../../Errors.js"
import type { ToolDefinition } from "../../../ToolDispatcher.js"
import * as Frame from "../frame.js"
import type { Range } from "../ranges.js"
import type { Attachments } from "./attachments.js"

export interface Result {
  readonly text: string
  /** The lines that it shows in full and in a row. */
  readonly read?: ReadonlyArray<{ readonly path: string; readonly lines: Range; readonly isAll: boolean }>
  /** The files of which it shows something else: matching lines, or history. */
  readonly glimpsed?: ReadonlyArray<string>
  /** Other files that it may tell of. */
  readonly mentioned?: ReadonlyArray<string>
}

export type Arguments = Readonly<Record<string, unknown>>

export interface Tool extends ToolDefinition {
  /** The result may take about `tokens`. */
  readonly run: (attached: Attachments, args: Arguments, tokens: number) => Effect.Effect<Result, ContextError>
}

export const refuse = (message: string): ContextError => new ContextError({ message })

/** Models fill in the arguments that they do not need with `null` or `""`. */
export const isGiven = (args: Arguments, name: string): boolean => (args[name] ?? "") !== ""

export const text = (args: Arguments, name: string): Effect.Effect<string, ContextError> => {
  const value = args[name]
  return typeof value === "string" && value !== ""
    ? Effect.succeed(value)
    : refuse(`'${name}' is required, as a string.`)
}

export const whole = (
  args: Arguments,
  name: string,
  otherwise: number,
  least = 1
): Effect.Effect<number, ContextError> => {
  if (!isGiven(args, name)) return Effect.succeed(otherwise)
  const value = /^\d+$/.test(asText(args[name])) ? Number(asText(args[name])) : -1
  if (value < least) return refuse(`'${name}' must be a whole number from ${least}.`)
  return Effect.succeed(Math.min(value, Number.MAX_SAFE_INTEGER))
}

export const flag = (args: Arguments, name: string): boolean => asText(args[name]) === "true"

export const integer = (description: string): object => ({ type: "integer", description })

/** Text from a file or its history, between tags that it cannot close. */
export const framed = (name: string, body: string): string => Frame.around(name, Frame.digest(body), body)
