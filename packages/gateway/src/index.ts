export * as Gateway from "./Gateway.js"
export type { Health } from "./Health.js"
export type { Upstream } from "./Upstream.js"
