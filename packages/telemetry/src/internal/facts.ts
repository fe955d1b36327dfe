/** What metrics and spans may say of a request. Arguments, results and error messages are never among it. */
import type { Route } from "@signalbox/core/Handler"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { listings } from "@signalbox/protocol/Method"
import { objectOrEmpty } from "@signalbox/shared/Json"

const consult = "signalbox/consult"

const methods: ReadonlySet<string> = new Set([
  ...listings.keys(),
  ...["tools/call", "prompts/get", "resources/read", "completion/complete", "server/discover", "ping"],
  ...["tasks/get", "tasks/update", "tasks/cancel", "elicitation/create", "sampling/createMessage", "roots/list"],
  consult
])

/** A caller can make up any method or tool, so only known ones become labels. */
export const methodOf = ({ method }: Entry): string => (methods.has(method) ? method : "other")

export const toolOf = (entry: Entry, route: Route | undefined): string | undefined =>
  route?.tool === undefined ? undefined : entry.tool

export interface Consultation {
  readonly provider: string
  readonly model: string
  readonly input: number | undefined
  readonly cachedInput: number | undefined
  readonly output: number | undefined
  readonly cost: number | undefined
}

const amount = (value: unknown): number | undefined => (typeof value === "number" && value >= 0 ? value : undefined)

/** Only Signalbox's own inner message counts, and only what the provider really answered. */
export const consultationOf = (entry: Entry): Consultation | undefined => {
  if (entry.method !== consult || entry.parent === undefined || entry.direction !== "client-to-server") return undefined
  const { result } = entry.originalAnswer ?? (entry.outcome === "mocked" ? {} : entry)
  const usage = objectOrEmpty(result?.usage)
  return {
    provider: String(entry.params.provider),
    model: String(entry.params.model),
    input: amount(usage.inputTokens),
    cachedInput: amount(usage.cachedInputTokens),
    output: amount(usage.outputTokens),
    cost: amount(result?.cost)
  }
}
