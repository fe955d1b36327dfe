import { afterEach } from "vitest"

// Runs before each test file. A worker whose Vitest was killed would try to report that for ever, so it ends itself.
const end = () => process.kill(process.pid, "SIGKILL")

if (process.listenerCount("disconnect") === 0) process.once("disconnect", end)

// Test files share a worker, and odd keys such as `__proto__` are among their inputs. This names the test at fault.
afterEach(() => {
  const leaked = Object.keys(Object.prototype)
  for (const key of leaked) Reflect.deleteProperty(Object.prototype, key)
  if (leaked.length > 0) throw new Error(`This test wrote to Object.prototype: ${leaked.join(", ")}`)
})
