/** A published name depends on its server and its own name alone, so no other tool can change or take it. */
import { hash } from "node:crypto"

/** Leaves room for a client's own prefix within 64 characters. */
const maxNameLength = 48

const separator = "__"
const hashLength = 6
const shortPrefixLength = 16

export const isSafe = (name: string): boolean => /^[\w-]+$/.test(name)

const safe = (name: string): string => name.replace(/[^\w-]+/g, "_")

/** Holds no separator and does not end in half of one, so that a name splits in one way only. */
const asPrefix = (server: string): string => safe(server).replace(/_+/g, "_").replace(/^_|_$/g, "") || "server"

const shortPrefix = (server: string): string => asPrefix(asPrefix(server).slice(0, shortPrefixLength))

export const prefixed = (server: string, name: string): string => {
  const plain = server + separator + name
  if (plain.length <= maxNameLength && isSafe(name) && asPrefix(server) === server) return plain
  const room = maxNameLength - hashLength - 1
  const rest = separator + safe(name)
  const prefix = asPrefix(server).length + rest.length <= room ? asPrefix(server) : shortPrefix(server)
  const digest = hash("sha256", JSON.stringify([server, name]))
  return `${(prefix + rest).slice(0, room)}_${digest.slice(0, hashLength)}`
}

/** Every prefix that this server's names can have. */
export const prefixesOf = (server: string): ReadonlySet<string> => new Set([asPrefix(server), shortPrefix(server)])

export const prefixOf = (published: string): string => published.slice(0, Math.max(0, published.indexOf(separator)))

/** A published name without this server's prefix, if it has that. A name that was shortened stays so. */
export const unprefixed = (server: string, published: string): string | undefined =>
  prefixesOf(server).has(prefixOf(published))
    ? published.slice(prefixOf(published).length + separator.length)
    : undefined
