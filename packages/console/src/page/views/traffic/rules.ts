/** A rule for the config, made from a call in the traffic. */
import { ExactNumber } from "@signalbox/shared/ExactNumber"
import {
  bigIntOf,
  isObject,
  type JsonObject,
  keepSpellingDeep,
  mapValues,
  objectOrEmpty,
  printJson
} from "@signalbox/shared/Json"
import { escapeRegExp } from "@signalbox/shared/Quoting"
import type { Entry } from "../../../api/Shapes.js"

export type Action = "mock" | "pause"

type Source = Pick<Entry, "id" | "method" | "params" | "outcome"> &
  Partial<Pick<Entry, "tool" | "server" | "modifiedParams" | "result" | "error" | "originalAnswer">>

export interface Made {
  readonly rule: JsonObject
  /** Where the rule does other than a person might take for granted. */
  readonly notes: ReadonlyArray<string>
}

/** What the history has in a secret's place. */
const hidden = "[redacted]"

const holdsHidden = (value: unknown) => printJson(value).includes(hidden)

/** In single quotes, which need no escape inside the config's JSON. */
const quoted = (text: string) => {
  const escaped = text.replace(/[\\']/g, "\\$&")
  return `'${escaped.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1))}'`
}

const literal = (value: unknown): string => {
  if (typeof value === "string") return quoted(value)
  if (value instanceof ExactNumber) return `${bigIntOf(value) ?? value}`
  return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : `${value}`
}

/** Holds for the same text around any secrets. */
const alike = (path: string, text: string): ReadonlyArray<string> => {
  if (text === hidden) return []
  const pattern = text.split(hidden).map(escapeRegExp)
  return [`type(${path}) == string`, `${path}.matches(${quoted(`(?s)^${pattern.join(".*")}$`)})`]
}

const members = (path: string, object: JsonObject): ReadonlyArray<string> => [
  `size(${path}) == ${Object.keys(object).length}`,
  ...Object.entries(object)
    .filter(([key]) => !key.includes(hidden))
    .flatMap(([key, item]) => [`${quoted(key)} in ${path}`, ...equal(`${path}[${quoted(key)}]`, item)])
]

/** Each step is checked before it is taken, because a condition that has no answer refuses the call. */
const equal = (path: string, value: unknown): ReadonlyArray<string> => {
  if (Array.isArray(value)) {
    const items = value.flatMap((item, index) => equal(`${path}[${index}]`, item))
    return [`type(${path}) == list`, `size(${path}) == ${value.length}`, ...items]
  }
  if (isObject(value)) return [`type(${path}) == map`, ...members(path, value)]
  return typeof value === "string" && value.includes(hidden) ? alike(path, value) : [`${path} == ${literal(value)}`]
}

export const argumentsOf = (params: JsonObject): JsonObject => objectOrEmpty(params.arguments)

/** Two wrapped servers, and an agent's own tools, can use one name. An aggregated server's name is in its tools'. */
const subjectOf = ({ tool, server, params }: Source): ReadonlyArray<string> => [
  ...(tool === undefined
    ? ["name", "uri", "model"].flatMap((key) => (key in params ? equal(`params.${key}`, params[key]) : []))
    : equal("tool", tool)),
  ...(server === undefined || tool?.startsWith(`${server}__`) ? [] : equal("server", server))
]

/** An answer belongs to the arguments that ran. A pause must hold the call wherever it stands among the rules. */
const argumentsIn = ({ params, modifiedParams = params }: Source, action: Action) => {
  const [sent, ran] = [params, modifiedParams].map((each) => members("args", argumentsOf(each)).join(" && "))
  const notes = holdsHidden(argumentsOf(modifiedParams)) ? ["Where the history hid a secret, any value matches."] : []
  if (sent === ran) return { condition: sent, notes }
  return action === "mock"
    ? {
        condition: ran,
        notes: [...notes, "The call was edited. The rule has the arguments that ran, which gave this answer."]
      }
    : {
        condition: `(${sent} || ${ran})`,
        notes: [...notes, "The call was edited. The rule matches its arguments before and after."]
      }
}

const failure = ({ method }: Source, text: string, what: string): Made =>
  method === "tools/call"
    ? {
        rule: { action: "mock", result: { content: [{ type: "text", text }], isError: true } },
        notes: [`${what}, so the mock answers with a tool error.`]
      }
    : {
        rule: { action: "block", reason: text },
        notes: [`${what}. A mock of ${method} cannot fail, so this rule blocks.`]
      }

/** A mock stands in for the server, so it holds the answer from before any rule changed it. */
const mockOf = (call: Source): Made => {
  const { result, error } = call.originalAnswer ?? call
  if (error !== undefined) return failure(call, `${objectOrEmpty(error).message}`, "The call failed")
  if (result === undefined || result.resultType === "input_required") {
    return failure(call, "The call was cancelled.", "The call got no answer")
  }
  const { _meta, resultType: _, ...answer } = result
  const wasRefused = call.originalAnswer === undefined && (call.outcome === "blocked" || call.outcome === "paused")
  const notes = [
    wasRefused && "The call never ran, so the mock repeats the refusal. Write the answer that you want in its place.",
    call.originalAnswer &&
      "This is the server's own answer, not what the caller got. Rules on responses do not see a mock.",
    holdsHidden(answer) && `The history hid a secret in the answer, and the mock says ${hidden} in its place.`
  ]
  return {
    rule: { action: "mock", result: keepSpellingDeep(answer, result) },
    notes: notes.filter((note) => typeof note === "string")
  }
}

/** The config expands `${` in every string, though not in keys. */
const unexpandable = (value: unknown): unknown => {
  if (typeof value === "string") return value.replaceAll("${", () => "$${")
  if (Array.isArray(value)) return value.map(unexpandable)
  if (!isObject(value)) return value
  return mapValues(value, unexpandable)
}

/** A config refuses two rules of one name, so each rule's name ends with a digest of it and its call. */
const digest = (text: string): string => {
  let hash = 0
  for (let index = 0; index < text.length; index++) hash = (hash * 131 + text.charCodeAt(index)) % 60_466_169
  return hash.toString(36).padStart(5, "0")
}

export const ruleFrom = (call: Source, action: Action, withArguments: boolean): Made => {
  const { id, method, tool } = call
  const chosen = withArguments ? argumentsIn(call, action) : undefined
  const when = [...subjectOf(call), ...(chosen ? [chosen.condition] : [])].join(" && ")
  const does: Made = action === "mock" ? mockOf(call) : { rule: { action, timeout: "10m" }, notes: [] }
  const rule = {
    name: `${does.rule.action}-${tool ?? method}-${digest(id + when)}`,
    ...(method !== "tools/call" && { method }),
    ...(when !== "" && { when }),
    ...does.rule
  }
  return {
    rule: keepSpellingDeep(objectOrEmpty(unexpandable(rule)), rule),
    notes: [...does.notes, ...(chosen?.notes ?? [])]
  }
}
