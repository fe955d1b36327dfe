export * as Gateway from "./Gateway.js"
export type { Health } from "./Health.js"
export type { Program, Remote, SignIn, Upstream } from "./Upstream.js"
