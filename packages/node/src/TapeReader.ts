/** Reading a tape from a file. */
export { failure } from "./internal/tape/read.js"
