// Preloaded into each measured process. It reports the process's own CPU time and heap when asked.
process.on("message", (question) => {
  if (question === "heap") for (let pass = 0; pass < 3; pass++) globalThis.gc()
  const { user, system } = process.cpuUsage()
  process.send({
    cpuMicros: user + system,
    heapBytes: process.memoryUsage().heapUsed,
    handles: process.getActiveResourcesInfo().length
  })
})
process.channel.unref()
