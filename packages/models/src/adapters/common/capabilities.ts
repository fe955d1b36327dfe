import { type Capabilities, textOnly } from "../../Capabilities.js"

/** What every hosted model of the catalogue can do. Limits, temperature and reasoning differ. */
export const multimodal: Capabilities = {
  ...textOnly,
  supportsImages: true,
  supportsStructuredOutput: true,
  supportsWebSearch: true,
  supportsTools: true
}
