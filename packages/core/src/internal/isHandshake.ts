import { type Handshake, handshake } from "@signalbox/protocol/Revision"

export const isHandshake = (value: unknown): value is Handshake => handshake.includes(value as Handshake)
