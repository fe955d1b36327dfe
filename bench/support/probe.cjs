// Preloaded into each measured process. It reports the process's own CPU time and heap when asked.
const { readdirSync } = require("node:fs")

const countFibers = (fibers = []) => [...fibers].reduce((sum, fiber) => sum + 1 + countFibers(fiber.getChildren()), 0)

/** What a leak would show in. Effect keeps its root fibers in a global. */
const census = () => ({
  bufferBytes: process.memoryUsage().arrayBuffers,
  fibers: countFibers(globalThis["effect/GlobalValue"]?.get(Symbol.for("effect/FiberScope/Global"))?.roots),
  descriptors: readdirSync("/dev/fd").length
})

process.on("message", (question) => {
  if (question === "heap") for (let pass = 0; pass < 3; pass++) globalThis.gc()
  const { user, system } = process.cpuUsage()
  process.send({
    cpuMicros: user + system,
    heapBytes: process.memoryUsage().heapUsed,
    handles: process.getActiveResourcesInfo().length,
    ...(question === "heap" && census())
  })
})
process.channel.unref()
