export * as Telemetry from "./Telemetry.js"
