export * as InMemory from "./InMemory.js"
export * as Mock from "./Mock.js"
export * as MockAdapter from "./MockAdapter.js"
