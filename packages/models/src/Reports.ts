/** What the commands say in the same words as the tools. */
export { howToEnable } from "./internal/choosing.js"
export { spendText } from "./internal/consult/present.js"
export { nameIn } from "./internal/context/disk.js"
export { topOf } from "./internal/context/git.js"
export { headingOf, markOf } from "./internal/review/report.js"
export { counted } from "./internal/text.js"
export { withSpend } from "./internal/tools/listConversations.js"
export * as ListModels from "./internal/tools/listModels.js"
