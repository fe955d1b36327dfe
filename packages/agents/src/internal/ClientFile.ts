/** A client's config file, read so that it can be edited and written back. */

import { toError } from "@signalbox/runtime/config/Problem"
import { isObject } from "@signalbox/shared/Json"
import * as Text from "@signalbox/shared/Text"
import * as Effect from "effect/Effect"
import type { Client } from "../Clients.js"
import { jsonc } from "./edit/jsonc.js"
import { type Document, type Edit, type Syntax, update, valueAt } from "./edit/Syntax.js"
import { toml } from "./edit/toml.js"
import * as Files from "./files.js"

/** A "text" file has no values, and is only written whole. */
export type SyntaxName = "jsonc" | "toml" | "text"

export interface ClientFile extends Document {
  readonly client: Client
  readonly syntax: SyntaxName
  /** With links followed. */
  readonly path: string
  /** `undefined` when there is no such file. */
  readonly bytes: Buffer | undefined
}

const syntaxOf = (name: SyntaxName): Syntax => (name === "toml" ? toml : jsonc)

export const fromBytes = Effect.fnUntraced(function* (
  { client, path, syntax }: Pick<ClientFile, "client" | "path" | "syntax">,
  bytes: Buffer | undefined
): Effect.fn.Return<ClientFile, Files.FileError> {
  if (bytes !== undefined && Text.isBinary(bytes)) return yield* Files.refuse(path, "it is not a text file.")
  const text = bytes === undefined ? "" : Text.decode(bytes)
  if (syntax === "text") return { client, path, syntax, bytes, text, value: {} }
  const source = { name: path, text, offsetOf: () => undefined }
  const value = yield* Effect.mapError(
    syntaxOf(syntax).parse(text),
    (problem) => new Files.FileError({ message: toError(source, [problem]).message })
  )
  if (!isObject(value) || !isObject(valueAt(value, [client.key]) ?? {})) {
    return yield* Files.refuse(path, `${client.name} expects an object with its servers by name under "${client.key}".`)
  }
  return { client, path, syntax, bytes, text, value }
})

export const open = (
  client: Client,
  path: string,
  syntax: SyntaxName = client.id === "codex" ? "toml" : "jsonc"
): Effect.Effect<ClientFile, Files.FileError> =>
  Effect.flatMap(Files.read(path), (bytes) => fromBytes({ client, syntax, path: Files.realPath(path) }, bytes))

/** The file as it would be with this text, in its own encoding. Nothing is written. */
export const withText = (file: ClientFile, text: string): Effect.Effect<ClientFile, Files.FileError> =>
  Effect.flatMap(
    Files.attempt(file.path, () => Files.encodeLike(file.bytes, text)),
    (bytes) => fromBytes(file, bytes)
  )

/** The file as it would be after the edits. What they put back as `model` has it is spelt as there. Nothing is written. */
export const edit = (
  file: ClientFile,
  edits: ReadonlyArray<Edit>,
  model?: Document
): Effect.Effect<ClientFile, Files.FileError> =>
  Files.attempt(file.path, () => {
    if (edits.length === 0) return file
    const syntax = syntaxOf(file.syntax)
    const edited = update((model && syntax.like?.(model.text)) ?? syntax, file, edits)
    return { ...file, ...edited, bytes: Files.encodeLike(file.bytes, edited.text) }
  })
