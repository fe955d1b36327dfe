import * as Context from "effect/Context"
import type { Service } from "../InterceptorChain.js"

/** The chain that a Layer of interceptors went into. It shows where such a Layer stands, although it provides nothing. */
export class Registered extends Context.Tag("signalbox/InterceptorChain/Registered")<Registered, Service>() {}
