export * as MockAdapter from "./MockAdapter.js"
