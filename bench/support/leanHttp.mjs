// Just enough HTTP/1.1 to post and read a reply. Node's own client costs more than the quicker servers do, and would
// leave them waiting: their CPU time would then go into falling asleep and waking up.
import { connect } from "node:net"

const dechunk = (text) => {
  let body = ""
  for (let at = 0; ; ) {
    const start = text.indexOf("\r\n", at) + 2
    const size = Number.parseInt(text.slice(at, start), 16)
    if (size === 0) return body
    body += text.slice(start, start + size)
    at = start + size + 2
  }
}

/** The reply, once `text` holds all of it. Every benchmark's messages are ASCII. */
const parse = (text) => {
  const headEnd = text.indexOf("\r\n\r\n")
  if (headEnd === -1) return undefined
  const [head, rest] = [text.slice(0, headEnd), text.slice(headEnd + 4)]
  const headers = { "mcp-session-id": /^mcp-session-id: (\S+)/im.exec(head)?.[1] }
  const length = /^content-length: (\d+)/im.exec(head)?.[1]
  if (length !== undefined) return rest.length < Number(length) ? undefined : { headers, body: rest }
  return rest === "0\r\n\r\n" || rest.endsWith("\r\n0\r\n\r\n") ? { headers, body: dechunk(rest) } : undefined
}

/** Returns a function that posts to /mcp, on as many kept-alive connections as are needed at once. */
export const leanPoster = (lab, port, always) => {
  const [all, idle] = [new Set(), new Map()]
  lab.defer(() => {
    for (const socket of all) socket.destroy()
  })
  const open = () => {
    const socket = connect({ port, host: "127.0.0.1", noDelay: true }).setEncoding("latin1")
    const line = { socket, text: "", waiting: undefined }
    all.add(socket)
    socket.on("data", (chunk) => {
      line.text += chunk
      const reply = parse(line.text)
      if (reply === undefined) return
      line.text = ""
      idle.set(line, performance.now())
      line.waiting.resolve(reply)
    })
    socket
      .on("error", () => {})
      .on("close", () => {
        idle.delete(line)
        line.waiting?.reject(new Error("The server closed the connection"))
      })
    return line
  }
  const take = () => {
    for (const [line, since] of idle) {
      idle.delete(line)
      // Node's servers close a connection that has been idle for five seconds.
      if (performance.now() - since < 4000) return line
      line.socket.destroy()
    }
    return open()
  }
  return (headers, body) =>
    new Promise((resolve, reject) => {
      const line = take()
      line.waiting = { resolve, reject }
      let head = `POST /mcp HTTP/1.1\r\nhost: 127.0.0.1:${port}\r\ncontent-length: ${body.length}\r\n`
      for (const each of [always, headers]) for (const name in each) head += `${name}: ${each[name]}\r\n`
      line.socket.write(`${head}\r\n${body}`, "latin1")
    })
}
