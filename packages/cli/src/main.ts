#!/usr/bin/env node
// Nothing is imported statically: an agent waits for `serve` at every start, so each path loads only what it runs.
export {}

const args = process.argv.slice(2)
const { runMain } = await import("./Program.js")
const { dispatch } = await import("./Cli.js")

runMain(dispatch(args))
