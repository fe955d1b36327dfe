export * as NodeServer from "./NodeServer.js"
