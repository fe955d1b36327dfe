/** The console's routes, from the OpenAPI description that it serves. */
import * as OpenApi from "@effect/platform/OpenApi"
import { Api } from "@signalbox/console/api/Api"
import { type JsonSchema, keysOf, typeCell, typeOf } from "./jsonSchema.js"
import { code, type Files, page } from "./markdown.js"

export type Content = Readonly<Record<string, { readonly schema: JsonSchema }>>

export interface Operation {
  readonly parameters: ReadonlyArray<{ name: string; in: string; required: boolean; schema: JsonSchema }>
  readonly requestBody?: { readonly content: Content }
  readonly responses: Readonly<Record<string, { readonly content?: Content }>>
}

export const consoleRoutes = (): Files => {
  const { paths, components } = OpenApi.fromApi(Api)
  const top: JsonSchema = { $defs: components.schemas as JsonSchema["$defs"] }

  const body = (title: string, content: Content = {}): ReadonlyArray<string> =>
    Object.entries(content).flatMap(([media, { schema }]) => [
      `- ${title} ${media}: ${typeOf(schema, top)}`,
      ...keysOf({ ...schema, ...top }).map(
        (key) => `  - ${code(key.path)}: ${typeCell(key)}${key.form === undefined ? "" : `, with ${code(key.form)}`}`
      )
    ])

  const describe = ({ parameters, requestBody, responses }: Operation): string =>
    [
      ...parameters.map(
        (one) => `- In the ${one.in}, ${code(one.name)}: ${typeCell({ ...one, type: typeOf(one.schema, top) })}`
      ),
      ...body("Takes", requestBody?.content),
      ...body("Returns", responses[200]?.content),
      `- Statuses: ${Object.keys(responses).join(", ")}`
    ].join("\n")

  const sections = Object.keys(paths)
    .sort()
    .flatMap((path) =>
      Object.entries(paths[path] as Record<string, Operation>).flatMap(([method, operation]) => [
        `## ${method.toUpperCase()} ${path}`,
        describe(operation)
      ])
    )
  return { "api/console.md": page("The console's routes", sections) }
}
