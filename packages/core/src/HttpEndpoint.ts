/** What a listener needs in order to serve a Server over HTTP, and to answer beside it. */
export { bearerOf, lapsed } from "./internal/bearer.js"
export { Endpoint } from "./internal/http/Endpoint.js"
export { makeOriginCheck } from "./internal/http/guard.js"
export { errorResponse } from "./internal/http/responses.js"
export type { Admitted } from "./internal/http/SignIn.js"
export type { Head, Responder, Response } from "./internal/http/types.js"
