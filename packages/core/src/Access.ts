/** What each role may do. */
import type { Identity, Role } from "./Authenticator.js"
import { localPrincipal } from "./Call.js"

/** Whoever runs Signalbox on their own machine, without signing in. */
export const local: Identity = { principal: localPrincipal, roles: ["admin"] }

export const hasRole = (identity: Identity, role: Role): boolean =>
  identity.roles.includes(role) || identity.roles.includes("admin")

/** Whether someone may see the sessions, conversations, jobs and history of `owner`. */
export const maySee = (identity: Identity, owner: string): boolean =>
  identity.principal === owner || hasRole(identity, "viewer")

/** An agent holds its user's token, so an approver's own pauses are left to another approver. */
export const mayDecidePause = (identity: Identity, owner: string): boolean =>
  hasRole(identity, identity.principal === owner ? "admin" : "approver")
