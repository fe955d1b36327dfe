import { dispatch } from "./Cli.js"
import { runMain } from "./Program.js"

runMain(dispatch(process.argv.slice(2)))
