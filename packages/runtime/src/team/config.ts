import { Auth } from "@signalbox/auth/Options"
import * as Schema from "effect/Schema"
import { optional } from "../config/Fields.js"

export type { Auth, OAuth } from "@signalbox/auth/Options"

export const fields = {
  auth: optional(Auth, "Makes HTTP and WebSocket callers sign in. It is needed to listen beyond loopback"),
  metrics: optional(Schema.Boolean, "Serve Prometheus metrics at /metrics. Default: false")
}
