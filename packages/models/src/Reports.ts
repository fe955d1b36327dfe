/** What the commands say in the same words as the tools. */
export { howToEnable } from "./internal/choosing.js"
export { spendText } from "./internal/consult/present.js"
export { topOf } from "./internal/context/git.js"
export { listIn, type Place } from "./internal/project.js"
export { headingOf, markOf } from "./internal/review/report.js"
export { withSpend } from "./internal/tools/listConversations.js"
export * as ListModels from "./internal/tools/listModels.js"
export { transcript } from "./internal/transcript.js"
