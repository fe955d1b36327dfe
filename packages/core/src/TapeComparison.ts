/** Compares what was recorded with what a server answers now. */
export { describe, differences, ignoring } from "./internal/tape/difference.js"
export { rebase } from "./internal/tape/paths.js"
export { stabilise } from "./internal/tape/stabilise.js"
export { Folder, type Take } from "./internal/tape/takes.js"
