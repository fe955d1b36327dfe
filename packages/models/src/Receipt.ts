/** What a model was shown, as data and in words. */

export { consultedOf, excerptsOf, inWords, withheldLabel } from "./internal/context/outline.js"
export { Receipt } from "./internal/context/Receipt.js"
