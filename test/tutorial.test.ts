/** Types the tutorial's commands into one shell, and compares what they print with what the page shows. */
import { chmodSync, readFileSync } from "node:fs"
import { delimiter, dirname, join } from "node:path"
import { marked, type Tokens } from "marked"
import { expect, it, onTestFinished } from "vitest"
import { root, sandbox, signalbox, start, until } from "./support/index.js"

const PAUSE_ID = /(?<=pause )[0-9a-f]{12}/

const page = readFileSync(join(root, "docs/tutorial.md"), "utf8")
const blocks = marked.lexer(page).filter((token): token is Tokens.Code => token.type === "code")

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim()

/** `…` stands for any text, and the width of a space does not count. */
const patternOf = (shown: string): RegExp => {
  const pieces = shown.split("…").map((piece) => squeezed(piece).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
  return new RegExp(`^${pieces.join(".*")}$`)
}

it("prints what the tutorial shows", async () => {
  const box = sandbox()
  onTestFinished(box.close)
  const { command, args } = signalbox()
  const installed = box.write("bin/signalbox", `#!/bin/sh\nexec '${[command, ...args].join("' '")}' "$@"\n`)
  chmodSync(installed, 0o755)
  const env = { PATH: `${dirname(installed)}${delimiter}${box.env.PATH}`, TMPDIR: box.cwd }
  const shell = start({ ...box, cwd: root }, { command: "bash", args: [] }, env)

  const type = async (commands: string) => {
    const from = shell.stdout().length
    shell.child.stdin.write(`{\n${commands}\n} </dev/null 2>&1; echo "[exit $?]"\n`)
    const [, output = "", status] = await until(
      () => /^(.*)\[exit (\d+)\]\n$/s.exec(shell.stdout().slice(from)),
      commands
    )
    return { output, status }
  }

  const shownId = PAUSE_ID.exec(page)?.[0] ?? ""
  let realId = shownId
  for (const [index, block] of blocks.entries()) {
    if (block.lang !== "sh") continue
    const { output, status } = await type(block.text.replaceAll(shownId, realId))
    realId = PAUSE_ID.exec(output)?.[0] ?? realId
    const shown = blocks[index + 1]
    if (shown?.lang === "text") expect(squeezed(output.replaceAll(realId, shownId))).toMatch(patternOf(shown.text))
    else expect(status, output).toBe("0")
    expect(output).not.toContain("hunter2")
  }
  expect(realId).not.toBe(shownId)
})
