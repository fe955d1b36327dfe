import type { Tables } from "./Tables.js"

export const secrets: Tables = ({ bytes }) => [`CREATE TABLE secrets (name TEXT PRIMARY KEY, value ${bytes} NOT NULL)`]
