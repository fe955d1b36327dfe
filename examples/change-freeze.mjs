import { readFile } from "node:fs/promises"

// While the file named in the options exists, only read-only tools run, and its text is the reason.
export default ({ Block, log }, { file }) => ({
  name: "change-freeze",
  async intercept({ phase, tool, readOnly }) {
    if (phase !== "request" || tool === undefined || readOnly) return
    const reason = await readFile(file, "utf8").catch((error) => {
      if (error.code !== "ENOENT") throw error
    })
    if (reason === undefined) return
    log(`The freeze stopped ${tool}`)
    return Block(reason.trim())
  }
})
