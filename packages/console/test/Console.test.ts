import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as McpHttpApp from "@signalbox/core/McpHttpApp"
import * as Server from "@signalbox/core/Server"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Probes from "@signalbox/node/Probes"
import * as SqlHistory from "@signalbox/store/SqlHistory"
import * as Sqlite from "@signalbox/store/Sqlite"
import * as SqlServices from "@signalbox/store/SqlServices"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it, onTestFinished } from "vitest"
import * as Console from "../src/Console.js"

it("a fetch handler serves the console and the probes, and without sign-in only the link opens the console", async () => {
  const folder = mkdtempSync(join(tmpdir(), "signalbox-console-"))
  let token = ""
  const { handler, dispose } = McpHttpApp.toWebHandler(
    Layer.merge(Console.layer, Probes.layer({ ready: Effect.die("My database is down") })).pipe(
      Layer.tap((built) =>
        Effect.sync(() => {
          token = Context.get(built, Console.Console).link("http://localhost/mcp").hash.replace("#token=", "")
        })
      ),
      Layer.provideMerge(Server.layer({ name: "test", version: "1" })),
      Layer.provide([Toolbox.layer({ tools: [] }), SqlHistory.layer()]),
      Layer.provide(SqlServices.layer(Sqlite.layer({ file: join(folder, "store.db") })))
    )
  )
  onTestFinished(() => dispose().then(() => rmSync(folder, { recursive: true })))
  const get = (url: string, bearer = token) =>
    handler(new Request(url, { headers: { authorization: `Bearer ${bearer}` } }))

  const refused = await get("http://localhost/console/api/me", "wrong")
  expect([refused.status, refused.headers.get("cache-control")]).toEqual([401, "no-store"])
  expect(await (await get("http://localhost/console/api/me")).json()).toMatchObject({ principal: "local", team: false })
  expect((await get("http://elsewhere.example/console/api/me")).status).toBe(403)
  expect((await get("http://elsewhere.example/healthz")).status).toBe(200)
  const readiness = await get("http://elsewhere.example/readyz")
  expect([readiness.status, await readiness.text()]).toEqual([503, "the readiness check fails\n"])
})
