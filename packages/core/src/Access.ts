/** What each role may do. */
import type { Identity, Role } from "./Authenticator.js"
import { localPrincipal } from "./Call.js"

/** Whoever runs Signalbox on their own machine, without signing in. */
export const local: Identity = { principal: localPrincipal, roles: ["admin"] }

/** The identity of a caller that is known only by name, or not at all. It has no role. */
export const identityOf = (who: string | Identity = localPrincipal): Identity =>
  typeof who === "string" ? { principal: who, roles: [] } : who

/** Every caller of a Server without sign-in. */
export const anonymous: Identity = identityOf()

export const hasRole = (identity: Identity, role: Role): boolean =>
  identity.roles.includes(role) || identity.roles.includes("admin")

/** Whether someone may see the sessions, conversations, jobs and history of `owner`. */
export const maySee = (identity: Identity, owner: string): boolean =>
  identity.principal === owner || hasRole(identity, "viewer")

/** An agent holds its user's token, so an approver's own pauses are left to another approver. */
export const mayDecidePause = (identity: Identity, owner: string): boolean =>
  hasRole(identity, identity.principal === owner ? "admin" : "approver")
