export const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * q)]

export const median = (values) => quantile(values, 0.5)

/** Makes `count` calls, `concurrency` at a time, and returns how long each took in milliseconds. */
export const drive = async (call, count, concurrency) => {
  const latencies = []
  let left = count
  const worker = async () => {
    while (left-- > 0) {
      const began = performance.now()
      await call()
      latencies.push(performance.now() - began)
    }
  }
  await Promise.all(Array.from({ length: concurrency }, worker))
  return latencies
}

/**
 * Measures `{ name: { server, call } }` in one run. After a warm-up they take turns, so that whatever else the machine
 * does falls on all alike. CPU time is the server process's own, and each figure is the median of the rounds.
 */
export const compare = async (contenders, { warmUp = 8000, calls = 4000, rounds = 5, concurrency = 16 } = {}) => {
  const entries = Object.entries(contenders).map(([name, each]) => ({ name, ...each, rounds: [] }))
  for (const { call } of entries) await drive(call, warmUp, concurrency)
  for (let round = 0; round < rounds; round++) {
    for (const entry of entries) {
      // From the end of its last turn, so that work which a server puts off is counted too.
      entry.cpuMicros ??= (await entry.server.read()).cpuMicros
      const began = performance.now()
      const latencies = await drive(entry.call, calls, concurrency)
      const perSecond = (calls * 1000) / (performance.now() - began)
      const { cpuMicros } = await entry.server.read()
      const [p50, p95, p99] = [0.5, 0.95, 0.99].map((q) => quantile(latencies, q))
      entry.rounds.push({ cpu: (cpuMicros - entry.cpuMicros) / calls, perSecond, p50, p95, p99 })
      entry.cpuMicros = cpuMicros
    }
  }
  const summary = (all) =>
    Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((each) => each[key]))]))
  return Object.fromEntries(entries.map((entry) => [entry.name, summary(entry.rounds)]))
}
