export * as Signalbox from "./Signalbox.js"
