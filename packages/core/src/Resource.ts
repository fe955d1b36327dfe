import type * as Mcp from "@signalbox/protocol/Mcp"
import { matcherOf, type Variables } from "@signalbox/protocol/UriTemplate"
import * as Effect from "effect/Effect"
import * as Encoding from "effect/Encoding"
import type * as Schema from "effect/Schema"
import type { Completers } from "./Completion.js"

export type { Variables }

/** Text, bytes, or a whole result. */
export type Contents = string | Uint8Array | Mcp.ReadResourceResult

export interface Resource<R = never> {
  readonly definition: Mcp.Resource
  /** @internal */
  readonly failure?: Schema.Schema.AnyNoContext | undefined
  readonly read: Effect.Effect<Mcp.ReadResourceResult, unknown, R>
}

export interface Template<R = never> {
  readonly definition: Mcp.ResourceTemplate
  readonly complete: Completers<R>
  /** @internal */
  readonly failure?: Schema.Schema.AnyNoContext | undefined
  /** How to read this URI, if it fits the template. */
  match(uri: string): Effect.Effect<Mcp.ReadResourceResult, unknown, R> | undefined
}

const toResult =
  (uri: string, mimeType: string | undefined) =>
  (contents: Contents): Mcp.ReadResourceResult => {
    if (typeof contents === "string") return { contents: [{ uri, mimeType, text: contents }] }
    if (contents instanceof Uint8Array) return { contents: [{ uri, mimeType, blob: Encoding.encodeBase64(contents) }] }
    return contents
  }

/**
 * One resource, at a fixed URI.
 *
 * @example
 * import { Effect } from "effect"
 * import { Resource } from "signalbox/core"
 *
 * const motd = Resource.make({ name: "motd", uri: "notes://motd", read: Effect.succeed("Back up your work.") })
 */
export const make = <R = never>(
  options: Mcp.Resource & {
    /** Failures that fit it reach the caller with their fields, as the error's `data`. All others are then only logged. */
    readonly failure?: Schema.Schema.AnyNoContext
    readonly read: Effect.Effect<Contents, unknown, R>
  }
): Resource<R> => {
  const { read, failure, ...definition } = options
  return { definition, failure, read: Effect.map(read, toResult(definition.uri, definition.mimeType)) }
}

/**
 * Many resources, named by an RFC 6570 template such as `notes://{folder}/{name}`.
 *
 * @example
 * import { Effect } from "effect"
 * import { Resource } from "signalbox/core"
 *
 * const note = Resource.template({
 *   name: "note",
 *   uriTemplate: "notes://{name}",
 *   read: ({ name }) => Effect.succeed(`The note called ${name}`)
 * })
 */
export const template = <R = never, R2 = never>(
  options: Mcp.ResourceTemplate & {
    readonly complete?: Completers<R2>
    readonly failure?: Schema.Schema.AnyNoContext
    readonly read: (variables: Variables, uri: string) => Effect.Effect<Contents, unknown, R>
  }
): Template<R | R2> => {
  const { read, failure, complete = {}, ...definition } = options
  const variablesIn = matcherOf(definition.uriTemplate)
  return {
    definition,
    complete,
    failure,
    match: (uri) => {
      const variables = variablesIn(uri)
      if (variables === undefined) return undefined
      const contents = Effect.suspend(() => read(variables, uri))
      return Effect.map(contents, toResult(uri, definition.mimeType))
    }
  }
}
