export { version } from "@signalbox/protocol/internal/version"
