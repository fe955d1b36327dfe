import type { Limits } from "./EventTracker.js"

export const defaultLimits: Limits = {
  maxEventsPerStream: 1000,
  maxBytesPerStream: 4 * 1024 * 1024,
  maxFinishedStreamsPerSession: 32
}
