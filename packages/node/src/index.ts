export * as NodeClient from "./NodeClient.js"
export * as NodeServer from "./NodeServer.js"
export * as OAuth from "./OAuth.js"
export * as TapeFile from "./TapeFile.js"
