/** Turns an adapter into validated models with unique ids and tool names. */
import * as Effect from "effect/Effect"
import type { Adapter } from "../Adapter.js"
import { apiName, type Blueprint } from "../Blueprint.js"
import type { Model, Provider } from "../Catalogue.js"
import * as CustomModel from "../CustomModel.js"
import { InvalidBlueprint } from "../ModelError.js"
import { adapterProblems, modelProblems } from "./blueprintChecks.js"
import { find, idsOf, isAvailable, modelsOf } from "./choosing.js"
import * as Discovery from "./discovery.js"
import { type Parameter, parametersOf } from "./routes.js"
import { chatToolName, withHash } from "./toolNames.js"

export interface Registration extends Provider {
  readonly parameters: ReadonlyArray<Parameter>
  readonly custom: Readonly<Record<string, CustomModel.CustomModel>>
  /** The ids that `like` can name before anything is discovered. */
  readonly declared: ReadonlySet<string>
  readonly discover: (maxAge: number) => Effect.Effect<Discovery.Discovered>
}

const clashes = (earlier: ReadonlyArray<Blueprint>, added: ReadonlyArray<Blueprint>): ReadonlyArray<string> => {
  const owners = new Map(earlier.map(({ id }) => [chatToolName(id), id]))
  return added.flatMap(({ id }) => {
    const name = chatToolName(String(id))
    const owner = owners.get(name)
    owners.set(name, id)
    return owner === undefined ? [] : [`Models '${owner}' and '${id}' would both have the tool name '${name}'`]
  })
}

export const make = Effect.fnUntraced(function* (
  adapter: Adapter,
  custom: Readonly<Record<string, CustomModel.CustomModel>>,
  earlier: ReadonlyArray<Provider>,
  changed: Effect.Effect<void>
) {
  const others = modelsOf(earlier).map(({ blueprint }) => blueprint)
  const added = Object.entries(custom)
    .filter(([id, entry]) => CustomModel.belongsTo(id, entry, adapter))
    .map(([id, entry]) => CustomModel.toBlueprint(id, entry, adapter, others))
  const blueprints = [
    ...adapter.models.map((model) => added.find(({ id }) => id === model.id) ?? model),
    ...added.filter(({ id }) => !adapter.models.some((model) => model.id === id))
  ]
  const parameters = parametersOf(adapter.parameters)
  const problems = [
    ...(earlier.some((other) => other.adapter.provider === adapter.provider) ? ["Its name is already taken"] : []),
    ...adapterProblems(adapter),
    ...blueprints.flatMap((blueprint) => modelProblems(blueprint, parameters)),
    ...clashes(others, blueprints)
  ]
  if (problems.length > 0) {
    const list = problems.map((problem) => `\n- ${problem}`).join("")
    return yield* new InvalidBlueprint({ message: `Cannot register provider '${adapter.provider}':${list}` })
  }
  const models = blueprints.map((blueprint) => ({ adapter, blueprint, parameters }))
  return {
    adapter,
    models,
    parameters,
    custom,
    declared: new Set([...others, ...adapter.models].map(({ id }) => id)),
    discover: yield* Discovery.make(adapter, changed)
  } satisfies Registration
})

/** The names that lead to a model already. */
interface Taken {
  readonly toolNames: Set<string>
  /** The declared models that can be asked. They also answer to `provider/id`, which a router may use for its own. */
  readonly declared: ReadonlyArray<Provider>
}

/** Nobody can rename what a provider reports, so a discovered model whose name is taken gets a longer one. */
const withFreeId = (blueprint: Blueprint, provider: string, taken: Taken): Pick<Model, "blueprint" | "shadowedId"> => {
  const hasFreeTool = (id: string) => !taken.toolNames.has(chatToolName(id))
  const isFree = (id: string) => hasFreeTool(id) && find(taken.declared, id) === undefined
  const qualified = `${provider}/${blueprint.id}`
  const id = [blueprint.id, qualified].find(isFree) ?? withHash(qualified, Number.POSITIVE_INFINITY)
  const shadowedId = id !== blueprint.id && hasFreeTool(blueprint.id) ? blueprint.id : undefined
  taken.toolNames.add(chatToolName(id)).add(chatToolName(shadowedId ?? id))
  return { blueprint: { ...blueprint, id, apiName: apiName(blueprint) }, ...(shadowedId && { shadowedId }) }
}

/** An entry of `models.custom` corrects what its provider reports of that model, or of the model that it is like. */
const withReported = (registration: Registration, found: Discovery.Discovered, model: Model): Model | string => {
  const { custom, declared, parameters } = registration
  const { adapter, blueprint } = model
  const entry = Object.hasOwn(custom, blueprint.id) ? custom[blueprint.id] : undefined
  if (entry === undefined || declared.has(entry.like ?? blueprint.id)) return model
  const reported = found.models.find((one) => apiName(one) === (entry.like ?? apiName(blueprint)))
  if (reported === undefined) {
    return entry.like === undefined ? model : `models.custom.${blueprint.id}.like: it lists no model '${entry.like}'.`
  }
  const base = entry.like === undefined ? { ...reported, id: blueprint.id, apiName: apiName(reported) } : reported
  const merged = CustomModel.toBlueprint(blueprint.id, entry, { ...adapter, models: [base] })
  return modelProblems(merged, parameters).length > 0 ? model : { ...model, blueprint: merged }
}

const extend = (registration: Registration, found: Discovery.Discovered, taken: Taken): Provider => {
  const { adapter, models, parameters } = registration
  const fresh = found.models.filter(({ id }) => !models.some(({ blueprint }) => blueprint.id === id))
  const invalid = fresh.flatMap((blueprint) => modelProblems(blueprint, parameters))
  const discovered = fresh
    .filter((blueprint) => modelProblems(blueprint, parameters).length === 0)
    .map((blueprint): Model => ({ adapter, parameters, ...withFreeId(blueprint, adapter.provider, taken) }))
  const corrected = models.map((model) => withReported(registration, found, model))
  return {
    adapter,
    models: [...corrected.filter((model) => typeof model !== "string"), ...discovered],
    problem: found.problem ?? corrected.find((model) => typeof model === "string") ?? invalid[0]
  }
}

export const withDiscovered = (
  registered: ReadonlyArray<Registration>,
  maxAge: number
): Effect.Effect<ReadonlyArray<Provider>> =>
  Effect.map(
    Effect.forEach(registered, (one) => Effect.map(one.discover(maxAge), (found) => [one, found] as const), {
      concurrency: "unbounded"
    }),
    (results) => {
      const toolNames = new Set(idsOf(modelsOf(registered)).map((id) => chatToolName(id)))
      const taken = { toolNames, declared: registered.filter(isAvailable) }
      return results.map(([registration, found]) => extend(registration, found, taken))
    }
  )
