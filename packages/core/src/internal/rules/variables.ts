/** What a condition sees. Each variable has a CEL type, and is read only if the condition gets as far as it. */
import { isObject, type JsonObject, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import type { Context, Message, Phase } from "../../Interceptor.js"
import type { Entry } from "../../TapeRecorder.js"
import { blocksOf } from "../results/forms.js"

export type Variables<Subject> = Readonly<Record<string, readonly [type: string, read: (subject: Subject) => unknown]>>

const object = "map<string, dyn>"

/** A result without text is read as its structured content, which is then all that an agent can show its model. */
const textOf = ({ result, error }: Message): string => {
  if (result === undefined) return error?.message ?? ""
  const texts = blocksOf(result).flatMap((block) =>
    isObject(block) && typeof block.text === "string" ? block.text : []
  )
  return texts.length === 0 && result.structuredContent !== undefined
    ? printJson(result.structuredContent)
    : texts.join("\n")
}

const consultation = ({ message }: Context): JsonObject =>
  message.method === "signalbox/consult" ? message.params : {}

// What a message lacks is empty rather than null, so that `tool.startsWith(…)` has an answer for every method.
// Numbers are `dyn`, which lets CEL compare them with int literals.
const recorded: Variables<Context> = {
  method: ["string", ({ message }) => message.method],
  tool: ["string", ({ tool }) => tool ?? ""],
  server: ["string", ({ server }) => server ?? ""],
  readOnly: ["bool", ({ readOnly }) => readOnly],
  args: [object, ({ args }) => args],
  params: [object, ({ message }) => message.params],
  result: [object, ({ message }) => message.result ?? {}],
  error: [object, ({ message }) => message.error ?? {}],
  isError: ["bool", ({ message }) => message.error !== undefined || message.result?.isError === true],
  text: ["string", ({ message }) => textOf(message)],
  origin: ["string", ({ origin }) => origin],
  principal: ["string", ({ principal }) => principal],
  client: ["string", ({ client }) => client ?? ""],
  session: ["string", ({ session }) => session ?? ""],
  transport: ["string", ({ transport }) => transport],
  direction: ["string", ({ direction }) => direction],
  model: ["string", (context) => consultation(context).model ?? ""],
  provider: ["string", (context) => consultation(context).provider ?? ""],
  files: ["list<string>", (context) => consultation(context).files ?? []],
  tokens: ["dyn", (context) => consultation(context).tokens ?? 0],
  cost: ["dyn", (context) => consultation(context).cost ?? 0]
}

/** Tapes and history do not keep the last three, so a condition on an entry cannot name them. */
export const ofMessage: Variables<Context> = {
  ...recorded,
  roles: ["list<string>", ({ roles }) => roles ?? []],
  claims: [object, ({ claims }) => claims ?? {}],
  annotations: [object, ({ annotations }) => annotations ?? {}]
}

/** An entry's message as an interceptor would see it. */
export const contextOf = (entry: Entry, phase: Phase, message: Message): Context => ({
  message,
  phase,
  direction: entry.direction,
  frame: entry.frame,
  call: entry.id,
  parent: entry.parent,
  session: entry.session,
  transport: entry.transport,
  origin: entry.origin,
  principal: entry.principal,
  client: entry.client,
  server: entry.server,
  tool: entry.tool,
  readOnly: entry.readOnly,
  args: objectOrEmpty(message.params.arguments)
})

export const ofEntry: Variables<Entry> = {
  ...Object.fromEntries(
    Object.entries(recorded).map(([name, [type, read]]) => [
      name,
      [type, (entry: Entry) => read(contextOf(entry, "response", entry))]
    ])
  ),
  id: ["string", ({ id }) => id],
  parent: ["string", ({ parent }) => parent ?? ""],
  kind: ["string", ({ kind }) => kind],
  time: ["google.protobuf.Timestamp", ({ at }) => new Date(at)],
  duration: ["dyn", ({ durationMs }) => durationMs],
  outcome: ["string", ({ outcome }) => outcome],
  rules: ["list<string>", ({ decisions }) => decisions.map(({ rule }) => rule)]
}
