import type { JsonObject } from "@signalbox/shared/Json"
import type { Prompt } from "../../Prompt.js"
import type { Resource, Template } from "../../Resource.js"
import type { Tool } from "../../Tool.js"

export interface Contents<R> {
  readonly tools?: ReadonlyArray<Tool<R>> | undefined
  readonly prompts?: ReadonlyArray<Prompt<R>> | undefined
  readonly resources?: ReadonlyArray<Resource<R>> | undefined
  readonly resourceTemplates?: ReadonlyArray<Template<R>> | undefined
}

export type Kind = keyof Contents<never>

const index = <Item extends { readonly definition: JsonObject }>(
  items: ReadonlyArray<Item> | undefined,
  field: string
): ReadonlyMap<unknown, Item> => {
  const byKey = new Map<unknown, Item>()
  for (const item of items ?? []) {
    const key = item.definition[field]
    if (byKey.has(key)) throw new Error(`The Toolbox has two entries with the ${field} '${key}'. Rename one of them.`)
    byKey.set(key, item)
  }
  return byKey
}

/** A Toolbox's contents at one moment, indexed for routing. */
export class Registry<R> {
  readonly tools: ReadonlyMap<unknown, Tool<R>>
  readonly prompts: ReadonlyMap<unknown, Prompt<R>>
  readonly resources: ReadonlyMap<unknown, Resource<R>>
  readonly resourceTemplates: ReadonlyMap<unknown, Template<R>>

  constructor(readonly contents: Contents<R>) {
    this.tools = index(contents.tools, "name")
    this.prompts = index(contents.prompts, "name")
    this.resources = index(contents.resources, "uri")
    this.resourceTemplates = index(contents.resourceTemplates, "uriTemplate")
  }
}
