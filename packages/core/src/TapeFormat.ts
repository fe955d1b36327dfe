/** The lines of a tape, for whatever reads or writes them. */

export { Decoder, type Line, TapeError } from "./internal/tape/decode.js"
export { encoder, gap, header, type Options, weigh } from "./internal/tape/encode.js"
export { joinLists } from "./internal/tape/ReplayLists.js"
