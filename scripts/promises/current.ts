/** The Surface of this build, from the same sources as the report in api/. */
import * as OpenApi from "@effect/platform/OpenApi"
import * as Help from "@signalbox/cli/Help"
import { Api } from "@signalbox/console/api/Api"
import { jsonSchema } from "@signalbox/runtime/Config"
import { helpPages } from "../generate/commands.js"
import type { Content, Operation } from "../generate/console.js"
import { listTools } from "../generate/tools.js"
import { plain, type Schema } from "./schemas.js"
import type { Route, Surface } from "./surface.js"

const usage = ({ label, optional }: Help.Page["arguments"][number]): string => (optional ? `[${label}]` : label)

const object = (keys: ReadonlyArray<{ name: string; required: boolean; schema: object }>): Schema => ({
  type: "object",
  properties: Object.fromEntries(keys.map(({ name, schema }) => [name, schema as Schema])),
  required: keys.filter(({ required }) => required).map(({ name }) => name)
})

const bodies = (content: Content = {}) =>
  Object.entries(content).map(([name, { schema }]) => ({ name, required: true, schema }))

const routes = (): Surface["routes"] => {
  const { paths, components } = OpenApi.fromApi(Api)
  const route = ({ parameters, requestBody, responses }: Operation): Route => {
    const named = parameters.map((one) => ({ ...one, name: `${one.in}.${one.name}` }))
    return {
      input: plain(object([...named, ...bodies(requestBody?.content)]), components.schemas),
      result: plain(object(bodies(responses[200]?.content)), components.schemas)
    }
  }
  return Object.fromEntries(
    Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods as Record<string, Operation>).map(([method, operation]) => [
        `${method.toUpperCase()} ${path}`,
        route(operation)
      ])
    )
  )
}

export const currentSurface = async (): Promise<Surface> => ({
  commands: Object.fromEntries(
    (await helpPages()).map((page) => [
      page.path.join(" "),
      { options: page.options.map(usage), arguments: page.arguments.map(usage) }
    ])
  ),
  environment: Help.environment.map(({ label }) => label),
  config: plain(jsonSchema()),
  tools: Object.fromEntries((await listTools()).map(({ name, inputSchema }) => [name, plain(inputSchema)])),
  routes: routes()
})
