import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import { printJson, tryParseJson } from "@signalbox/shared/Json"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { shortId } from "../shortId.js"

export interface Position {
  readonly stream: string
  readonly seq: number
  /** Whether the stream belongs to no call. */
  readonly isStandalone: boolean
  /** The request that the stream answers, if it is one request. */
  readonly requestId: JsonRpc.PeerId | undefined
}

export const standaloneStream = (): string => `s${shortId()}.`

/** The name carries the request's id, so that any process can tell the client that this call was lost. */
export const callStream = (requestId: JsonRpc.PeerId | undefined): string =>
  `c${shortId()}.${requestId === undefined ? "" : Encoding.encodeBase64Url(printJson(requestId).slice(0, 200))}`

export const eventId = (stream: string, seq: number): string => `${stream}.${seq}`

const decodeRequestId = (encoded: string): JsonRpc.PeerId | undefined => {
  const json = Either.getOrElse(Encoding.decodeBase64UrlString(encoded), () => "")
  const id = tryParseJson(json)
  return JsonRpc.isId(id) ? id : undefined
}

export const parseEventId = (id: string): Position | undefined => {
  const [, stream, encoded = "", seq] = /^([cs][0-9a-f]{12}\.([\w-]*))\.(\d{1,15})$/.exec(id) ?? []
  if (stream === undefined) return undefined
  return { stream, seq: Number(seq), isStandalone: stream.startsWith("s"), requestId: decodeRequestId(encoded) }
}
