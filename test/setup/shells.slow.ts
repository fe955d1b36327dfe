/** Presses Tab in the real shells. */
import { afterAll, beforeAll, describe, it } from "vitest"
import { run, sandbox } from "../support/index.js"
import { onTerminal } from "./terminal.js"

const box = sandbox()
afterAll(box.close)

const shells = {
  bash: { args: ["--norc"], load: "source completions.bash" },
  zsh: { args: ["-f"], load: "autoload compinit; compinit -uD; source ./completions.zsh" },
  fish: { args: ["--no-config"], load: "set fish_autosuggestion_enabled 0; source completions.fish" }
}

const lines = [
  ["doct", "doctor"],
  ["pauses resu", "pauses resume"],
  ["init --dr", "init --dry-run"],
  ["init --yes --scope pro", "init --yes --scope project"],
  ["config check --config some", "config check --config some-file.json"],
  ["completions fi", "completions fish"],
  ["init --wiz", "init --wiz"]
]

beforeAll(() => box.write("some-file.json", ""))

describe.each(Object.entries(shells))("%s", (shell, { args, load }) => {
  it("completes commands, flags, choices and files", async () => {
    box.write(`completions.${shell}`, (await run(box, ["completions", shell])).stdout)
    const terminal = onTerminal(box, { command: shell, args })
    const echo = shell === "fish" ? 'function signalbox; echo "<$argv>"; end' : 'signalbox() { echo "<$*>"; }'
    await terminal.answer(/\S/, `${echo}; ${load}; signalbox ready\n`)
    let previous = "ready"
    for (const [typed, completed = ""] of lines) {
      await terminal.answer(`<${previous}>`, `signalbox ${typed}\t\n`)
      previous = completed
    }
    await terminal.answer(`<${previous}>`, "exit\n")
    await terminal.ended
  })
})
