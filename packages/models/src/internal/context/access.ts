/** Whether a caller may name the server's files. */
import { localPrincipal } from "@signalbox/core/Call"
import type { Options } from "../../FileAccess.js"

export const isRemote = (principal: string): boolean => principal !== localPrincipal

export const mayRead = (access: Options | undefined, principal: string): boolean =>
  access !== undefined && access.roots.length > 0 && (!isRemote(principal) || access.remote === true)
