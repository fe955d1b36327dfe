/** The tools of several servers as one list, in which nothing that one of them chose disturbs another. */
import { canonical, type JsonObject } from "@signalbox/shared/Json"
import { aliasOf, isVisibleTo, pageOf, renamedForPages, withQualifiedPage } from "./apps.js"
import { identifiedIn } from "./outputSchemas.js"
import { type PublishedList, quoted } from "./PublishedList.js"

export interface Contribution {
  readonly tools: ReadonlyArray<JsonObject>
  readonly problems: ReadonlyArray<string>
}

/** Lasts for one listing. The servers are added in the order of the config, and the earlier keeps what both claim. */
export class AggregatedTools {
  private readonly schemas = new Map<unknown, string>()
  private readonly pages = new Map<string, string>()

  /** `names` are those taken already. `showsApps` is false for a list that goes straight to a model. */
  constructor(
    private readonly names: Set<string>,
    private readonly showsApps: boolean
  ) {}

  /** `served` are those of the list's tools whose names no other server has taken. */
  add(server: string, list: PublishedList | undefined, served: ReadonlyArray<JsonObject>): Contribution {
    const problems: Array<string> = []
    const offered = this.showsApps ? [...served, ...this.aliases(list)] : served
    const tools = offered.map((tool) => this.withOwnPage(server, this.withOwnSchema(tool, problems)))
    return { tools: this.showsApps ? tools : tools.filter((tool) => isVisibleTo("model", tool)), problems }
  }

  private aliases(list: PublishedList | undefined): ReadonlyArray<JsonObject> {
    const free = renamedForPages(list).filter(({ own }) => !this.names.has(own))
    for (const { own } of free) this.names.add(own)
    // Two servers' pages may call this name, and the client would hold both answers to one schema.
    return free.map(aliasOf).map(({ outputSchema: _, ...alias }) => alias)
  }

  private withOwnSchema(tool: JsonObject, problems: Array<string>): JsonObject {
    const parts = identifiedIn(tool.outputSchema).map((part) => [part.$id, canonical(part)] as const)
    if (parts.every(([id, text]) => (this.schemas.get(id) ?? text) === text)) {
      for (const [id, text] of parts) this.schemas.set(id, text)
      return tool
    }
    problems.push(`${quoted(String(tool.name))} is listed without its output schema, whose "$id" another schema has.`)
    const { outputSchema: _, ...rest } = tool
    return rest
  }

  private withOwnPage(server: string, tool: JsonObject): JsonObject {
    const page = pageOf(tool)
    if (!page?.startsWith("ui://")) return tool
    if (!this.pages.has(page)) this.pages.set(page, server)
    return this.pages.get(page) === server ? tool : withQualifiedPage(tool, server, page)
  }
}
