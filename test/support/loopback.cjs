// A preload that keeps a process on this machine. Some peers listen on all interfaces or fetch outside URLs by default.
const dns = require("node:dns")
const net = require("node:net")

dns.setDefaultResultOrder("ipv4first")

const isLoopback = (host) => /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(host)

const { listen } = net.Server.prototype
net.Server.prototype.listen = function (...args) {
  const [first, second] = args
  const { port, host } =
    typeof first === "object" ? first : { port: first, host: typeof second === "string" ? second : undefined }
  if (Number.isNaN(Number(port)) || isLoopback(host)) return listen.apply(this, args)
  const callback = args.find((arg) => typeof arg === "function")
  if (callback) this.once("listening", callback)
  // listen(port, host) binds a tick later, and callers that name no host read address() at once.
  this._listen2("127.0.0.1", Number(port), 4, 511)
  return this
}

const { connect } = net.Socket.prototype
net.Socket.prototype.connect = function (...args) {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args
  const { host, path } = typeof first === "object" ? first : { host: second }
  if (path || typeof host !== "string" || isLoopback(host)) return connect.apply(this, args)
  this.connecting = true
  process.nextTick(() => this.destroy(Object.assign(new Error(`Tests may not reach ${host}`), { code: "ENETUNREACH" })))
  return this
}
