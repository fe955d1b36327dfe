/** The names in rules' conditions. A rule that names nothing fails open, so it is pointed out. It loads CEL. */
import { type Mention, mentionsIn } from "@signalbox/core/RuleMentions"
import { prefixesOf } from "@signalbox/gateway/Names"
import type { Config } from "./Config.js"
import type { Problem } from "./config/Problem.js"

export interface Named extends Mention {
  /** All that the same rule mentions. */
  readonly beside: ReadonlyArray<Mention>
  /** For `Settings.reject`, which adds the rule's place and hides what came from the environment. */
  problem(message: string): Problem
}

/** The rules must compile. */
export const namesIn = ({ rules = [] }: Config): ReadonlyArray<Named> =>
  rules.flatMap(({ name, when, enabled }, index) => {
    const beside = when === undefined || enabled === false ? [] : mentionsIn(when)
    const problem = (message: string) => ({ path: ["rules", index, "when"], message: `Rule '${name}': ${message}` })
    return beside.map((mention) => ({ ...mention, beside, problem }))
  })

/** What follows `server__` in the name of a tool, or in a pattern for one. */
export const afterPrefix = (server: string, { variable, text }: Mention): string | undefined => {
  const [, prefix = "", rest] = /^\^?(.+?)__(.*)$/s.exec(text) ?? []
  return variable === "tool" && prefixesOf(server).has(prefix) ? rest : undefined
}

/** The same name elsewhere in the rule, with the prefix or without. A rule with both fits aggregated and proxied. */
export const otherForms = (server: string, named: Named): ReadonlyArray<Mention> =>
  named.beside.filter(
    (other) =>
      other.variable === "tool" &&
      (afterPrefix(server, named) === other.text || afterPrefix(server, other) === named.text)
  )

export const proxiedForm = (server: string, tool: string): string =>
  /^[\w.-]+$/.test(tool) ? `server == '${server}' && tool == '${tool}'` : `server == '${server}'`

/** The rules that name a tool as if the proxied server were aggregated with others. */
export const prefixedInVain = (server: string, config: Config): ReadonlyArray<Problem> =>
  namesIn(config).flatMap((named) => {
    const tool = afterPrefix(server, named)
    if (tool === undefined || otherForms(server, named).length > 0) return []
    const why = `'${named.text}' does not match here, since the tools of a wrapped or proxied server have no prefix.`
    return named.problem(`${why} Write ${proxiedForm(server, named.isWhole ? tool : "")}.`)
  })
