// Runs before each test file. A worker whose Vitest was killed would try to report that for ever, so it ends itself.
const end = () => process.kill(process.pid, "SIGKILL")

if (process.listenerCount("disconnect") === 0) process.once("disconnect", end)
