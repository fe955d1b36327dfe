// A TCP relay on loopback before a PostgreSQL server, whose connections can be made to fail as a network's do.
import { once } from "node:events"
import { connect, createServer } from "node:net"

export const startRelay = async (target) => {
  const { hostname, port } = new URL(target)
  const links = new Set()
  let isRefusing = false
  let trap

  const cut = ({ client, server }) => {
    client.destroy()
    server.destroy()
  }

  const spring = (link, chunk) => {
    if (trap?.statement.test(chunk.toString("latin1"))) link.isMarked = true
    if (!link.isMarked || trap === undefined || (trap.fault === "hide commit" && !chunk.includes("COMMIT"))) return
    const { fault, sprung } = trap
    trap = undefined
    link.isMarked = false
    if (fault === "silence") link.isSilent = true
    else if (fault === "cut") cut(link)
    else link.isCutAtAnswer = true
    sprung()
  }

  const listener = createServer((client) => {
    if (isRefusing) return client.destroy()
    const server = connect(Number(port), hostname)
    const link = { client, server }
    links.add(link)
    client.on("data", (chunk) => {
      spring(link, chunk)
      if (!link.isSilent && !server.destroyed) server.write(chunk)
    })
    server.on("data", (chunk) => (link.isCutAtAnswer ? cut(link) : link.isSilent || client.write(chunk)))
    for (const socket of [client, server]) {
      socket.setNoDelay().on("error", () => {})
      // A silent link does not pass on its end either.
      socket.on("close", () => {
        if (!link.isSilent) cut(link)
        if (client.destroyed && server.destroyed) links.delete(link)
      })
    }
  }).listen(0, "127.0.0.1")
  await once(listener, "listening")

  return {
    url: Object.assign(new URL(target), { port: listener.address().port }).href,
    silence: () => {
      for (const link of links) link.isSilent = true
    },
    cut: () => links.forEach(cut),
    refuse: (is) => {
      isRefusing = is
    },
    failAt: (statement, fault) =>
      new Promise((sprung) => {
        trap = { statement, fault, sprung }
      }),
    close: () => {
      listener.close()
      links.forEach(cut)
    }
  }
}
