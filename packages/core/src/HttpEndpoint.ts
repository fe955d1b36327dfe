/** What a listener needs in order to serve a Server over HTTP, and to answer beside it. */

export { Endpoint } from "./internal/http/Endpoint.js"
export { makeOriginCheck } from "./internal/http/guard.js"
export type { Head, Responder, Response } from "./internal/http/messages.js"
export { errorResponse } from "./internal/http/messages.js"
export type { Admitted } from "./internal/http/SignIn.js"
export { bearerOf, lapsed } from "./internal/http/SignIn.js"
