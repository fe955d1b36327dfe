/** Programs that were started before anything asked for them. It loads no Effect, so that the launcher can use it. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process"
import { type Guarded, guard, hasGroups, terminate } from "./internal/client/processGroup.js"
import { type Program, spawnOptions } from "./internal/client/spawnOptions.js"

export type { Program }

export interface EarlyChildren {
  /** Hands over the child that is what starting `program` would give now, if one is running. */
  take(program: Program): Promise<Guarded | undefined>
  /** Ends those that have not been taken and are not among `programs`. */
  keepOnly(programs: ReadonlyArray<Program>): Promise<void>
}

/** Only with process groups is there a guard, which ends a child however this process ends. */
export const isSupported: boolean = hasGroups

/** Equal for two programs only if their processes would be started alike. */
export const identityOf = (program: Program): string =>
  JSON.stringify([program.command, program.args ?? [], spawnOptions(program)])

/** A program that cannot start is left to whoever asks for it, who can say why. */
const tryToStart = (program: Program): Guarded | undefined => {
  try {
    const child = spawn(program.command, program.args ?? [], spawnOptions(program)).on("error", () => {})
    if (child.pid === undefined) return undefined
    for (const stream of child.stdio) stream?.on("error", () => {})
    return { child, callOff: guard(child.pid) }
  } catch {
    return undefined
  }
}

const isUsable = ({ exitCode, signalCode, stdout }: ChildProcessWithoutNullStreams): boolean =>
  exitCode === null && signalCode === null && stdout.readable

const end = async ({ child, callOff }: Guarded): Promise<void> => {
  for (const stream of child.stdio) stream?.destroy()
  await terminate(child, child.pid as number)
  callOff()
}

/** Nothing is written to a child, or read from it, until it is taken. */
export const start = (programs: ReadonlyArray<Program>): EarlyChildren => {
  const waiting = new Map<Guarded, string>()
  let ending: Promise<unknown> = Promise.resolve()
  const drop = (early: Guarded) => {
    if (waiting.delete(early)) ending = Promise.all([ending, end(early)])
  }

  for (const program of programs) {
    const early = tryToStart(program)
    if (early === undefined) continue
    waiting.set(early, identityOf(program))
    early.child.once("exit", () => drop(early))
  }

  return {
    take: async (program) => {
      // Some servers cannot run twice, so one that is being ended goes first.
      await ending
      const wanted = identityOf(program)
      const [early] = [...waiting].find(([, identity]) => identity === wanted) ?? []
      if (early === undefined) return undefined
      if (isUsable(early.child) && waiting.delete(early)) return early
      drop(early)
      await ending
      return undefined
    },
    keepOnly: async (kept) => {
      const wanted = new Set(kept.map(identityOf))
      for (const [early, identity] of waiting) if (!wanted.has(identity)) drop(early)
      await ending
    }
  }
}
