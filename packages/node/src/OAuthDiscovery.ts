/** Finds an authorization server and its metadata, behind the guards on outgoing requests. */
export { signInUrl } from "./internal/client/remote.js"
export { findKeyMetadata } from "./internal/oauth/discovery.js"
export { checked, guardedFetch } from "./internal/oauth/guardedFetch.js"
