// A user's library exports Layers, so the compiler must find a name for each type in them. Nothing is imported from
// signalbox/core, which would give it those names.
import { Signalbox } from "signalbox"
import { Auth } from "signalbox/auth"
import { Console } from "signalbox/console"
import { Gateway } from "signalbox/gateway"
import { ModelTools } from "signalbox/models"
import { NodeClient, NodeServer, Probes, TapeFile } from "signalbox/node"
import { ApiTokens, SqlHistory, Sqlite, SqlServices, SqlTokenStore } from "signalbox/store"
import { Telemetry } from "signalbox/telemetry"
import { InMemory } from "signalbox/testing"

export const layers = () =>
  [
    Signalbox.layer(),
    Gateway.layer({ upstreams: [] }),
    ModelTools.layer({ project: "mine" }),
    NodeClient.url({ url: "http://127.0.0.1:1/mcp" }),
    NodeServer.layerHttp({ port: 0 }),
    TapeFile.layerRecorder("tape.jsonl"),
    SqlServices.layer(Sqlite.layer({ file: "store.db" })),
    SqlTokenStore.layer,
    SqlHistory.layer(),
    ApiTokens.layer,
    Auth.layer({ tokens: true }),
    Telemetry.layer({ traces: true }),
    Console.layer,
    Probes.layer(),
    InMemory.layer()
  ] as const
