import * as Hash from "effect/Hash"
import type { Model } from "../Catalogue.js"

/** Cuts a name to `length`, and ends it in a hash, so that different names stay different. */
export const withHash = (name: string, length: number, identity: string = name): string =>
  `${name.slice(0, length - 8)}_${(Hash.string(identity) >>> 0).toString(36).padStart(7, "0")}`

/** Leaves room for a client's prefix, such as `mcp__signalbox__`, within 64 characters. */
const MAX_LENGTH = 48

export const chatToolName = (modelId: string): string => {
  const name = `chat_with_${modelId.replace(/[^A-Za-z0-9]+/g, "_")}`
  return name.length <= MAX_LENGTH ? name : withHash(name, MAX_LENGTH, modelId)
}

export const toolNameOf = ({ blueprint, shadowedId }: Model): string => chatToolName(shadowedId ?? blueprint.id)

/** Renames the tools whose names a provider would refuse, or that an earlier one has. */
export const forProviders = <Tool extends { readonly name: string }>(
  tools: ReadonlyArray<Tool>
): ReadonlyArray<Tool> => {
  const taken = new Set<string>()
  return tools.map((tool, index) => {
    const plain = tool.name.replace(/[^\w-]/g, "_").replace(/^(?![A-Za-z_])/, "_")
    const name = plain.length <= 64 && !taken.has(plain) ? plain : withHash(plain, 64, `${index} ${tool.name}`)
    taken.add(name)
    return { ...tool, name }
  })
}
