/** Ends a child together with all that it started. Real time is used, since the processes know no other. */
import { type ChildProcess, type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process"
import { setTimeout as sleep } from "node:timers/promises"

export const hasGroups: boolean = process.platform !== "win32"

const graceMillis = 2000
const pollMillis = 20

/** Whether any process was left in the group to be signalled. */
const signalGroup = (leader: number, signal: NodeJS.Signals | 0): boolean => {
  try {
    return process.kill(-leader, signal)
  } catch {
    return false
  }
}

export const terminate = async (child: ChildProcess, leader: number): Promise<void> => {
  if (!hasGroups) {
    // Once the child has gone, its id may be another process's.
    if (child.exitCode !== null) return
    return new Promise((done) => execFile("taskkill", ["/pid", String(leader), "/t", "/f"], () => done()))
  }
  let isAlive = signalGroup(leader, "SIGTERM")
  for (let waited = 0; isAlive && waited < graceMillis; waited += pollMillis) {
    await sleep(pollMillis)
    isAlive = signalGroup(leader, 0)
  }
  if (isAlive) signalGroup(leader, "SIGKILL")
}

/** A running child, and how to call off its `guard`. */
export interface Guarded {
  readonly child: ChildProcessWithoutNullStreams
  readonly callOff: () => void
}

const watchdog = 'read _; kill -s TERM -- "-$1" || exit; sleep 2; kill -s KILL -- "-$1"'

/**
 * Ends the group if this process dies without doing so, even by SIGKILL: a shell waits on a pipe that only we hold.
 * Returns how to call it off.
 */
export const guard = (leader: number): (() => void) => {
  if (!hasGroups) return () => {}
  const shell = spawn("/bin/sh", ["-c", watchdog, "signalbox-watchdog", String(leader)], {
    detached: true,
    cwd: "/",
    env: { PATH: process.env.PATH },
    stdio: ["pipe", "ignore", "ignore"]
  })
  // Where there is no shell, the child still sees its stdin close.
  shell.on("error", () => {})
  return () => void shell.kill("SIGKILL")
}
