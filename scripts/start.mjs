// Runs the built command for `npm start`. npm passes a stop signal only to the shell between it and this process,
// so the server watches for that shell to go, or it would keep its port with nothing left to stop it.
const parent = process.ppid
const watch = setInterval(() => {
  if (process.ppid === parent) return
  clearInterval(watch)
  process.emit("SIGHUP")
}, 250)

await import("../dist/bin/signalbox.js")
