// Runs before each test file.
import { setImmediate } from "node:timers/promises"
import { afterEach } from "vitest"

// A worker whose Vitest was killed would try to report that for ever, so it ends itself.
const end = () => process.kill(process.pid, "SIGKILL")

if (process.listenerCount("disconnect") === 0) process.once("disconnect", end)

// Test files share a worker, and odd keys such as `__proto__` are among their inputs. This names the test at fault.
afterEach(() => {
  const leaked = Object.keys(Object.prototype)
  for (const key of leaked) Reflect.deleteProperty(Object.prototype, key)
  if (leaked.length > 0) throw new Error(`This test wrote to Object.prototype: ${leaked.join(", ")}`)
})

// A worker that hears nothing from Vitest for a minute fails the run, and it cannot hear between tests that never wait.
afterEach(() => setImmediate())
