/** Finds an authorization server and its metadata, behind the guards on outgoing requests. */
export { signInUrl } from "./internal/client/remote.js"
export { findAuthority } from "./internal/oauth/discovery.js"
export { checked, guardedFetch } from "./internal/oauth/guardedFetch.js"
