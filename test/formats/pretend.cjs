// Preloaded into the command, so that fixtures hold nothing of the machine that wrote them and never grow old.
const os = require("node:os")

os.hostname = () => "fixture"
os.userInfo = () => ({ username: "approver" })

// Rows are cleared by age, so a fixture is read on the day that it was written.
if (process.env.PRETEND_NOW !== undefined) {
  const now = Date.now
  const shift = Number(process.env.PRETEND_NOW) - now()
  Date.now = () => now() + shift
}
