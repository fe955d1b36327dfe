/** Finds secrets in text, by the one table of their shapes and by their known values. */
export { findSecrets } from "./internal/secrets/find.js"
export * as Known from "./internal/secrets/known.js"
export { hide, hider, placeholder } from "./internal/secrets/known.js"
export { findMembers } from "./internal/secrets/literals.js"
export { endsInKey, findKeyLines, findPrivateKeys, holdsPrivateKey } from "./internal/secrets/privateKeys.js"
export {
  findShapes,
  holdsExactToken,
  isCurrency,
  isSecretHeader,
  type Kind,
  kindOf,
  looksRandom,
  soundsSecret
} from "./internal/secrets/shapes.js"
export { labelOf } from "./internal/secrets/siblings.js"
export {
  type Found,
  findThroughEscapes,
  isColoured,
  maxLayers,
  replaceFound,
  type Span
} from "./internal/secrets/spans.js"
export { isPlain } from "./internal/secrets/values.js"
