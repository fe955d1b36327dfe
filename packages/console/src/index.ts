export * as Console from "./Console.js"
