export * as Auth from "./Auth.js"
