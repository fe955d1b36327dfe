/** Offers a gateway tool under property names that every provider takes, and gives the tool its own names back. */
import { keepSpelling } from "@signalbox/shared/Json"
import { keyOfStep } from "@signalbox/shared/JsonSchema"
import { withHash } from "../../internal/toolNames.js"
import type { ToolCall } from "../../Message.js"
import type { ToolDefinition, ToolDispatcher } from "../../ToolDispatcher.js"
import { isObject, type Json, list, object, objects, string, strings } from "./json.js"
import { MAX_DEPTH, modernised, rewrite, target } from "./schemas.js"

/** Anthropic refuses a whole request for one other name, also behind a router. */
const ACCEPTED = /^[\w.-]{1,64}$/

/** The name to offer for each that would be refused. */
const aliasesOf = (schema: Json): ReadonlyMap<string, string> => {
  const names = new Set<string>()
  rewrite(schema, (node) => {
    for (const name of Object.keys(object(node.properties))) names.add(name)
    return node
  })
  const aliases = new Map<string, string>()
  for (const name of [...names].filter((name) => !ACCEPTED.test(name))) {
    const plain = name.replace(/[^\w.-]/g, "_")
    const alias = ACCEPTED.test(plain) && !names.has(plain) ? plain : withHash(plain, 64, name)
    names.add(alias)
    aliases.set(name, alias)
  }
  return aliases
}

const renamed = (schema: Json, aliases: ReadonlyMap<string, string>): Json => {
  const aliasOf = (name: string) => aliases.get(name) ?? name
  const property = ([name, form]: [string, unknown]) => {
    if (!aliases.has(name)) return [name, form]
    const description = `Stands for ${JSON.stringify(name)}. ${string(object(form).description)}`.trim()
    return [aliasOf(name), { ...object(form), description }]
  }
  const pointer = (ref: string) =>
    ref.replace(/(?<=\/properties\/)[^/]*/g, (step) => aliases.get(keyOfStep(step)) ?? step)
  return rewrite(schema, (node) => ({
    ...node,
    ...(isObject(node.properties) && { properties: Object.fromEntries(Object.entries(node.properties).map(property)) }),
    ...(Array.isArray(node.required) && { required: strings(node.required).map(aliasOf) }),
    ...(typeof node.$ref === "string" && { $ref: pointer(node.$ref) })
  }))
}

/** These schemas, with all that they refer to or branch into. */
const withBranches = (root: Json, schemas: ReadonlyArray<unknown>): ReadonlyArray<Json> => {
  const nodes = new Set(objects(schemas))
  for (const node of nodes) {
    const referred = typeof node.$ref === "string" ? target(root, node.$ref) : undefined
    const branches = [referred, node.anyOf, node.oneOf, node.allOf, node.then, node.else].flat()
    for (const branch of objects(branches)) nodes.add(branch)
  }
  return [...nodes]
}

/** It follows the schema, so a key of a free-form object stays as it is even if it looks like an alias. */
const restorer = (root: Json, aliases: ReadonlyMap<string, string>) => {
  const names = new Map([...aliases].map(([name, alias]) => [alias, name]))
  const restore = (value: unknown, schemas: ReadonlyArray<unknown>, depth: number): unknown => {
    const nodes = depth > MAX_DEPTH ? [] : withBranches(root, schemas)
    if (nodes.length === 0) return value
    if (Array.isArray(value)) {
      const formsAt = (index: number) => nodes.map((node) => list(node.prefixItems)[index] ?? node.items)
      return keepSpelling(
        value.map((item, index) => restore(item, formsAt(index), depth + 1)),
        value
      )
    }
    if (!isObject(value)) return value
    const others = nodes.flatMap((node) => [
      node.additionalProperties,
      ...Object.values(object(node.patternProperties))
    ])
    const members = Object.entries(value).map(([key, member]) => {
      const forms = objects(nodes.map((node) => object(node.properties)[key]))
      if (forms.length === 0) return [key, restore(member, others, depth + 1)]
      return [names.get(key) ?? key, restore(member, forms, depth + 1)]
    })
    return keepSpelling(Object.fromEntries(members), value)
  }
  return (args: unknown): unknown => restore(args, [root], 0)
}

export const withAcceptedNames = (dispatcher: ToolDispatcher): ToolDispatcher => {
  const restorers = new Map<string, (args: unknown) => unknown>()
  const offered = (tool: ToolDefinition): ToolDefinition => {
    const schema = modernised(tool.inputSchema)
    const aliases = aliasesOf(schema)
    if (aliases.size === 0) return tool
    const inputSchema = renamed(schema, aliases)
    restorers.set(tool.name, restorer(inputSchema, aliases))
    return { ...tool, inputSchema }
  }
  const restored = (call: ToolCall): ToolCall => ({
    ...call,
    arguments: restorers.get(call.name)?.(call.arguments) ?? call.arguments
  })
  return {
    tools: dispatcher.tools.map(offered),
    execute: (call) => dispatcher.execute(restored(call)),
    executeBatch: (calls) => dispatcher.executeBatch(calls.map(restored))
  }
}
