/** Tests of the protocol's revisions and log levels, which `protocol` does not publish. */
import { type LogLevel, logLevels } from "@signalbox/protocol/Mcp"
import { type Handshake, handshake } from "@signalbox/protocol/Revision"

export const isHandshake = (value: unknown): value is Handshake => handshake.includes(value as Handshake)

export const isLogLevel = (value: unknown): value is LogLevel => logLevels.includes(value as LogLevel)

/** Whether a log message of this level is severe enough for a client that asked for `least`. */
export const reaches = (level: unknown, least: LogLevel | undefined): boolean =>
  least !== undefined && logLevels.indexOf(level as LogLevel) >= logLevels.indexOf(least)
