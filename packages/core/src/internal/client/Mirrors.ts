import * as Headers from "@signalbox/protocol/Headers"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { objectOrEmpty, objectsIn } from "@signalbox/shared/Json"
import * as Either from "effect/Either"

/** The parameters that each listed tool wants mirrored into HTTP headers. */
export class Mirrors {
  private readonly byTool = new Map<unknown, ReadonlyArray<Headers.Mirror>>()

  learn({ tools }: Mcp.Result): void {
    for (const { name, inputSchema } of objectsIn(tools)) {
      const mirrors = Either.getOrElse(Headers.mirrorsOf(objectOrEmpty(inputSchema)), () => [])
      if (mirrors.length > 0) this.byTool.set(name, mirrors)
      else this.byTool.delete(name)
    }
  }

  /** `given`, with the headers that the schema accounts for computed from the arguments as they are now. */
  headersFor({ params }: Mcp.Request, given: Readonly<Record<string, string>> = {}): Record<string, string> {
    const mirrors = this.byTool.get(params.name) ?? []
    const others = Object.entries(given).filter(
      ([name]) => !mirrors.some(({ header }) => header === name.toLowerCase())
    )
    return { ...Object.fromEntries(others), ...Headers.encodeParams(mirrors, params.arguments) }
  }
}
