import type * as Client from "@signalbox/core/Client"
import type { Server } from "@signalbox/core/Server"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { afterAll, vi } from "vitest"
import { sandbox } from "../../../test/support/sandbox.js"
import { connect } from "../src/connect.js"

/** Folders for one test file. `newHome` gives one for state that no other server has. */
export const setUp = () => {
  // The providers are found in the environment, and the developer's must not be.
  for (const name of Object.keys(process.env)) {
    if (/^(OPENAI|GEMINI|GOOGLE|XAI|ANTHROPIC|OLLAMA|OTEL)_/.test(name)) vi.stubEnv(name, undefined)
  }
  const box = sandbox()
  afterAll(box.close)
  let homes = 0
  return { box, newHome: () => `${box.cwd}/home-${++homes}` }
}

export const clientOf = <E, R>(layer: Layer.Layer<Server, E, R>) =>
  Effect.flatMap(Layer.build(layer), (context) => Effect.provide(connect, context))

/** The whole result of a call, as text. */
export const said = (client: Client.Service, tool: string, args: Record<string, unknown> = {}) =>
  Effect.map(client.callTool(tool, args), (result) => JSON.stringify(result))
