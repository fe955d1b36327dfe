import { createRequire } from "node:module"
import { resolve } from "node:path"
import { StoreError } from "@signalbox/core/StoreError"
import * as Predicate from "effect/Predicate"

const codeOf = (cause: unknown): string => (Predicate.hasProperty(cause, "code") ? String(cause.code) : "")
const textOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause)) || codeOf(cause)
const error = (reason: StoreError["reason"], message: string) => new StoreError({ reason, message })

/** The folder whose node_modules holds the driver. After a global install, nobody knows where that is. */
const installedIn = (): string =>
  resolve(createRequire(import.meta.url).resolve("better-sqlite3/package.json"), "../../..")

/** Turns a failure of better-sqlite3 or of the file system into a cause and a fix. */
export const sqlite = (file: string, cause: unknown): StoreError => {
  const code = codeOf(cause)
  const text = textOf(cause)
  if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code)) {
    return error("Busy", `Another program keeps the store at ${file} locked. Close it, then try again.`)
  }
  if (/^(SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE|SHMOPEN)|ENOSPC|EDQUOT|EFBIG)/.test(code)) {
    return error(
      "Full",
      `The store at ${file} cannot grow: the disk or a quota is full (${text}). Free some space, or set SIGNALBOX_HOME to another disk. What was stored before is intact.`
    )
  }
  if (/^(SQLITE_(READONLY|CANTOPEN|PERM)|EROFS|EACCES|EPERM|ENOTDIR|EEXIST|EISDIR)/.test(code)) {
    return error(
      "ReadOnly",
      `The store at ${file} cannot be written (${text}). Make the file and its folder writable, or set SIGNALBOX_HOME to a folder that is.`
    )
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return error(
      "Corrupt",
      `The store at ${file} is damaged or is not a database (${text}). Signalbox has not replaced it. Restore a backup, salvage it with sqlite3's .recover, or move it aside to start empty.`
    )
  }
  if (code === "ERR_DLOPEN_FAILED" || /bindings file|NODE_MODULE_VERSION|better_sqlite3\.node/.test(text)) {
    return error(
      "NativeBuild",
      `SQLite's native module is missing or was built for another version of Node (this is ${process.version}). Run "npm rebuild better-sqlite3 --ignore-scripts=false" in ${installedIn()}`
    )
  }
  return error("Failed", `The store at ${file} failed: ${text}`)
}

const lostConnection = /^(08|57P0|25P03|53300|ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EHOST|ENET|ENOENT)/

/** The same for pg. `location` holds no password, and pg's messages never do. */
export const postgres = (location: string, cause: unknown): StoreError => {
  const code = codeOf(cause)
  const text = textOf(cause)
  // PgBouncer gives every refusal the code of a protocol error.
  const isTurnedAway = code === "08P01" && /authentication failed|no such (user|database)|SSL required/i.test(text)
  if (code === "08P01" && /unsupported startup parameter/i.test(text)) {
    return error("Denied", `The pooler at ${location} refused the connection (${text}). Take that out of "store".`)
  }
  if (
    (lostConnection.test(code) && !isTurnedAway) ||
    /Connection terminated|not queryable|timeout exceeded|read timeout/i.test(text)
  ) {
    return error(
      "Unreachable",
      `PostgreSQL at ${location} cannot be reached (${text}). Check that it is running, and the host and port in "store".`
    )
  }
  if (isTurnedAway || /^(28|3D000|42501)/.test(code) || /SASL|SSL|certificate/.test(text)) {
    return error(
      "Denied",
      `PostgreSQL at ${location} refused access (${text}). Check the user, password, database and sslmode in "store", and that the user may create a schema there.`
    )
  }
  if (code === "53100") return error("Full", `PostgreSQL at ${location} has a full disk. Free some space there.`)
  if (code === "25006") {
    return error("ReadOnly", `PostgreSQL at ${location} is read-only (${text}). Point "store" at the primary.`)
  }
  if (code === "42P01") {
    return error(
      "Failed",
      `The store in PostgreSQL at ${location} lacks a table (${text}). If its schema was dropped, restore it, or restart Signalbox to start empty. A pooler must be in session mode.`
    )
  }
  if (/^XX00[12]/.test(code)) {
    return error("Corrupt", `PostgreSQL at ${location} reports damaged data (${text}). Restore a backup.`)
  }
  if (code === "57014") return error("Busy", `PostgreSQL at ${location} gave up on a statement (${text}). Try again.`)
  if (/^(40001|40P01|55P03)/.test(code)) {
    return error("Busy", `PostgreSQL at ${location} could not grant a lock (${text}). Try again.`)
  }
  return error("Failed", `PostgreSQL at ${location} failed: ${text}`)
}
