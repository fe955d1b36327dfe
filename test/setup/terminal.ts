/** Runs a program on a pseudo-terminal, which util-linux's `script` provides. */
import { type Program, type Running, type Sandbox, start, until } from "../support/index.js"

export interface Terminal extends Running {
  /** Waits for the screen to show `prompt`, then types. */
  answer(prompt: string | RegExp, keys: string): Promise<void>
}

export const onTerminal = (box: Sandbox, { command, args }: Program, columns = 120): Terminal => {
  const line = [command, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ")
  const script = { command: "script", args: ["-qefc", `stty cols ${columns} rows 50; exec ${line}`, "/dev/null"] }
  const running = start(box, script, { TERM: "xterm-256color" })
  const answer = async (prompt: string | RegExp, keys: string) => {
    const shows = (screen: string) => (typeof prompt === "string" ? screen.includes(prompt) : prompt.test(screen))
    await until(() => shows(running.stdout()), `${prompt} on the terminal`)
    running.child.stdin.write(keys)
  }
  return { ...running, answer }
}
