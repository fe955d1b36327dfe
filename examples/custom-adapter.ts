import { Config, Effect, Schema } from "effect"
import { Signalbox } from "signalbox"
import { Adapter, Capabilities, Catalogue, ModelError, Parameters, Route, Usage } from "signalbox/models"
import { NodeServer } from "signalbox/node"

// A capability of our own, and a parameter that needs it. A misspelt `requires` would not compile.
const capabilities = { ...Capabilities.textOnly, supportsSeed: true as boolean }
const route = Route.forCapabilities<typeof capabilities>()

const parameters = Schema.Struct({
  ...Parameters.base,
  seed: route.adapter(Schema.Int, { description: "For repeatable answers", default: 42, requires: "supportsSeed" })
})

const ask = (url: string, body: object) =>
  Effect.tryPromise({
    // The signal closes the request when the caller cancels, or the model's time is up.
    try: async (signal) => {
      const response = await fetch(url, { method: "POST", body: JSON.stringify(body), signal })
      if (!response.ok) throw new Error(`HTTP ${response.status}`)
      return response.text()
    },
    catch: (error) =>
      new ModelError.ProviderError({ provider: "acme", reason: "Unavailable", message: `Acme failed: ${error}` })
  })

const acme = (url: string) =>
  Adapter.make({
    provider: "acme",
    missing: url === "" ? "set ACME_URL" : undefined,
    parameters,
    capabilities,
    models: [
      { id: "acme-2", description: "Our own model", capabilities, timeout: "2 minutes" },
      {
        id: "acme-1",
        description: "The one before",
        capabilities: { ...capabilities, supportsSeed: false },
        timeout: "1 minute"
      }
    ],
    generate: (prompt, { seed }, context) =>
      ask(url, { model: context.model.id, seed, ...prompt }).pipe(
        Effect.map((text) => ({ text, stopReason: "stop", usage: Usage.zero }))
      )
  })

const adapters = Catalogue.layerAdapter(Config.string("ACME_URL").pipe(Config.withDefault(""), Effect.map(acme)))

NodeServer.serve({ port: process.argv[2] }).pipe(Effect.provide(Signalbox.layer({}, { adapters })), NodeServer.runMain)
