/** What a store implements in order to keep pauses, and the controller that runs on it. */

export { inBrief } from "./internal/pauses/brief.js"
export { makeController } from "./internal/pauses/controller.js"
export { type Moment, settled } from "./internal/pauses/rows.js"
export type { Course, Row, State, Storage } from "./internal/pauses/Storage.js"
