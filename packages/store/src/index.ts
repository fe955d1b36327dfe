export * as Postgres from "./Postgres.js"
export * as Sqlite from "./Sqlite.js"
export type { Store } from "./Store.js"
export { StoreError } from "./StoreError.js"
