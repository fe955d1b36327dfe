/** The history's rows, and the filters over them. */
export { admits, type Filter, type Row } from "./internal/history/filters.js"
export { processOf } from "./internal/history/rows.js"
