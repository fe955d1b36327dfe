import { placeholder } from "@signalbox/core/Redaction"
import type * as Rules from "@signalbox/core/Rules"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { isObject } from "@signalbox/shared/Json"
import { counted } from "@signalbox/shared/Wording"

/** What the counts of `rules check` do not show, gathered as the entries go by. */
export class Warnings {
  private redacted = 0
  private readonly structured = new Set<unknown>()
  private readonly broken = new Set<string>()

  note({ method, server, tool, params, result }: Entry, verdicts: ReadonlyArray<Rules.Verdict>): void {
    if (JSON.stringify(params).includes(placeholder)) this.redacted++
    const listed = method === "tools/list" && Array.isArray(result?.tools) ? result.tools.filter(isObject) : []
    for (const { name, outputSchema } of listed) if (outputSchema) this.structured.add(`${server}/${name}`)
    // A wrapped server's list names it, and an aggregated list names none.
    if (![server, undefined].some((lister) => this.structured.has(`${lister}/${tool}`))) return
    for (const { rule, action, message } of verdicts) {
      if (action !== "mock" || message?.result?.isError || message?.result?.structuredContent !== undefined) continue
      this.broken.add(
        `Rule '${rule}' mocks ${tool}, which has an output schema, with no structuredContent. Clients refuse that, unless the text can stand in for it.`
      )
    }
  }

  get all(): ReadonlyArray<string> {
    const hidden = `${counted(this.redacted, "message")} held a redacted value, which a live rule would have seen.`
    return [...this.broken, ...(this.redacted > 0 ? [hidden] : [])]
  }
}
