/** The lines of a tape, for whatever reads or writes them. */
export { joinLists } from "./internal/tape/catalogue.js"
export { Decoder, type Line, TapeError } from "./internal/tape/decode.js"
export { encoder, gap, header, type Options } from "./internal/tape/encode.js"
export { weigh } from "./internal/tape/weigh.js"
