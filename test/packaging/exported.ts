// A user's library exports Layers, so the compiler must find a name for each type in them. Nothing is imported from
// signalbox/core, which would give it those names.
import { Signalbox } from "signalbox"
import { Gateway } from "signalbox/gateway"
import { ModelTools } from "signalbox/models"
import { NodeClient, NodeServer, TapeFile } from "signalbox/node"
import { Sqlite, SqlServices, SqlTokenStore } from "signalbox/store"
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
    InMemory.layer()
  ] as const
