import { homedir } from "node:os"
import { resolve } from "node:path"

/** An absolute path. No shell has seen a config or an agent's arguments, so `~` is expanded here. */
export const resolvePath = (base: string, path: string): string =>
  resolve(
    base,
    path.replace(/^~(?=$|[\\/])/, () => homedir())
  )
