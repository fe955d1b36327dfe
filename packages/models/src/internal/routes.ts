/** Reads back what `Route` wrote on the fields of a Schema. */
import * as Option from "effect/Option"
import type * as Schema from "effect/Schema"
import * as SchemaAST from "effect/SchemaAST"
import type { Destination } from "../Route.js"

export const RouteId: unique symbol = Symbol.for("signalbox/Route")

/** A declared parameter, read back from its Schema. */
export interface Parameter {
  readonly name: string
  readonly destination: Destination
  readonly required: boolean
  readonly schema: Schema.Schema.AnyNoContext
  readonly description: string
  readonly default?: unknown
  readonly order?: number
  readonly requires?: string
  readonly oneOf?: string
  readonly atMost?: string
}

const routeOf = SchemaAST.getAnnotation<Omit<Parameter, "name">>(RouteId)

/** The base parameters that an adapter's Schema need not have, and that a `chat_with_*` tool takes without listing. */
export const isUnlisted = (name: string): boolean => ["max_input_tokens", "max_cost", "diff"].includes(name)

/** The routed fields of a struct, in their published order. */
export const parametersOf = (schema: { readonly ast: SchemaAST.AST }): ReadonlyArray<Parameter> =>
  SchemaAST.getPropertySignatures(schema.ast)
    .flatMap((field) => Option.toArray(routeOf(field)).map((route) => ({ ...route, name: String(field.name) })))
    .sort((a, b) => (a.order ?? Number.MAX_SAFE_INTEGER) - (b.order ?? Number.MAX_SAFE_INTEGER))

/** The fields of a struct that were declared without a route. */
export const unrouted = (schema: { readonly ast: SchemaAST.AST }): ReadonlyArray<string> =>
  SchemaAST.getPropertySignatures(schema.ast)
    .filter((field) => Option.isNone(routeOf(field)))
    .map((field) => String(field.name))
