/** What a build offers beside its library: commands, config keys, tools and routes. */
import { changes, type Schema } from "./schemas.js"

/** Each input is written as in a usage line, such as `[-o, --out FILE]` or `WORD...`. */
export interface Command {
  readonly options: ReadonlyArray<string>
  readonly arguments: ReadonlyArray<string>
}

export interface Route {
  /** An object with each parameter, such as `query.limit`, and the body by its media type. */
  readonly input: Schema
  /** An object with the body of a success, by its media type. */
  readonly result: Schema
}

export interface Surface {
  readonly commands: Readonly<Record<string, Command>>
  readonly environment: ReadonlyArray<string>
  readonly config: Schema
  readonly tools: Readonly<Record<string, Schema>>
  readonly routes: Readonly<Record<string, Route>>
}

const isOptional = (input: string): boolean => input.startsWith("[")

const isRepeated = (input: string): boolean => /\.\.\.\]?$/.test(input)

const parseOption = (input: string) => {
  const words = input.replace(/^\[|\]$/g, "").split(/,? /)
  const value = words.find((word) => !word.startsWith("-"))
  return {
    flags: words.filter((word) => word.startsWith("-")),
    isOptional: isOptional(input),
    takesValue: value !== undefined,
    choices: value?.includes("|") ? value.split("|") : undefined
  }
}

const optionChanges = (before: ReadonlyArray<string>, after: ReadonlyArray<string>): ReadonlyArray<string> => {
  const [old, now] = [before.map(parseOption), after.map(parseOption)]
  const changed = old.flatMap(({ flags, takesValue, choices }) =>
    flags.flatMap((flag) => {
      const kept = now.find((one) => one.flags.includes(flag))
      if (kept === undefined) return [`${flag} is gone`]
      if (kept.takesValue !== takesValue) return [`${flag} now takes ${takesValue ? "no" : "a"} value`]
      const lost = kept.choices && (choices ?? ["other values"]).filter((choice) => !kept.choices?.includes(choice))
      return (lost ?? []).map((choice) => `${flag} no longer takes ${choice}`)
    })
  )
  const wasRequired = old.flatMap((one) => (one.isOptional ? [] : one.flags))
  const required = now.filter((one) => !one.isOptional && !one.flags.some((flag) => wasRequired.includes(flag)))
  return [...changed, ...required.map(({ flags }) => `${flags.at(-1)} is now required`)]
}

/** Arguments are known by their place, so their names may change. */
const argumentChanges = (old: ReadonlyArray<string>, now: ReadonlyArray<string>): ReadonlyArray<string> => [
  ...old.flatMap((one, index) => {
    const kept = now[index]
    if (kept === undefined) return [`${one} is gone`]
    return isRepeated(one) && !isRepeated(kept) ? [`${one} now takes one value`] : []
  }),
  ...now
    .filter((one, index) => !isOptional(one) && isOptional(old[index] ?? "[]"))
    .map((one) => `${one} is now required`)
]

const eachOf = <A>(
  kind: string,
  old: Readonly<Record<string, A>>,
  now: Readonly<Record<string, A>>,
  compare: (old: A, now: A) => ReadonlyArray<string>
): ReadonlyArray<string> =>
  Object.entries(old).flatMap(([name, before]) => {
    const after = now[name]
    if (after === undefined) return [`The ${kind} ${name} is gone`]
    return compare(before, after).map((change) => `In the ${kind} ${name}, ${change}`)
  })

/** What `now` breaks of `old`, in one sentence each. */
export const brokenSurface = (old: Surface, now: Surface): ReadonlyArray<string> => [
  ...eachOf("command", old.commands, now.commands, (before, after) => [
    ...optionChanges(before.options, after.options),
    ...argumentChanges(before.arguments, after.arguments)
  ]),
  ...old.environment.filter((name) => !now.environment.includes(name)).map((name) => `The variable ${name} is gone`),
  ...changes(old.config, now.config, "input").map((change) => `In the config, ${change}`),
  ...eachOf("tool", old.tools, now.tools, (before, after) => changes(before, after, "input")),
  ...eachOf("route", old.routes, now.routes, (before, after) => [
    ...changes(before.input, after.input, "input"),
    ...changes(before.result, after.result, "result")
  ])
]
