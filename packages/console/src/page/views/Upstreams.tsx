import { counted } from "@signalbox/shared/Wording"
import type { JSX } from "preact"
import type { Upstream } from "../../api/Shapes.js"
import { number, time, visible } from "../lib/format.js"
import { useLoad } from "../lib/useLoad.js"
import { Code } from "../parts/Code.js"
import { Facts, Section, State } from "../parts/Labels.js"
import { List, useChosen } from "../parts/List.js"
import { Await, Empty } from "../parts/States.js"
import type { ViewProps } from "./View.js"

const keyOf = ({ owner, name }: Upstream) => `${name}@${owner}`

/** An idle server that has never been reached may not work at all. */
const stateOf = ({ state, revision }: Upstream) => (state === "idle" && revision === undefined ? "not started" : state)

const explanationOf = (server: Upstream): string | undefined => {
  if (server.state === "failed") {
    return server.instances > 0 ? "Signalbox keeps trying it." : "It is tried again when a client needs it."
  }
  if (server.state !== "idle") return undefined
  return server.revision === undefined
    ? "No client has needed it yet, so nothing is known of whether it works."
    : "It worked, and was stopped because nothing needed it."
}

const Missing = ({ rows, item }: { readonly rows: ReadonlyArray<Upstream>; readonly item: string }) =>
  rows.some(({ owner }) => item.endsWith(`@${owner}`)) ? (
    <Empty title="This server is no longer in the config">It was renamed, removed or switched off.</Empty>
  ) : (
    <Empty title="This server is no longer listed">Its Signalbox process has ended, or has no servers left.</Empty>
  )

const Details = ({ server }: { readonly server: Upstream }) => (
  <>
    <div class="heading">
      <h2 class="mono">{server.name}</h2>
      <State is={stateOf(server)} />
      <span class="dim">{explanationOf(server)}</span>
    </div>
    {server.error && (
      <p class={server.state === "failed" ? "problem" : "reason"}>
        {server.state !== "failed" && "It last went down like this: "}
        {visible(server.error)}
      </p>
    )}
    {server.problems.map((problem) => (
      <p key={problem} class="reason">
        {visible(problem)}
      </p>
    ))}
    <Facts
      of={{
        Transport: server.transport,
        Revision: server.revision,
        Tools: server.tools !== undefined && number(server.tools),
        Instances: number(server.instances),
        "Process ids": server.pids.join(", "),
        Restarts: number(server.restarts),
        "Last exit": server.signal ?? (server.exitCode !== undefined && `code ${server.exitCode}`),
        "Signalbox process": `${server.pid}`,
        Changed: time(server.updatedAt)
      }}
    />
    <Section title="Standard error">
      {server.stderr.length > 0 ? <Code text={server.stderr.join("\n")} /> : <p class="dim">It has written nothing.</p>}
    </Section>
  </>
)

const Servers = ({ rows, item }: { readonly rows: ReadonlyArray<Upstream>; readonly item: string | undefined }) => {
  const chosen = useChosen(rows, keyOf, item)
  return (
    <div class="split">
      <div class="side">
        <List label="Upstreams" layout="cards" rows={rows} rowHeight={52} keyOf={keyOf} selected={item}>
          {(row) => (
            <>
              <b class="mono">{row.name}</b>
              <State is={stateOf(row)} />
              <span class="dim">
                {[
                  row.transport,
                  row.tools !== undefined && counted(row.tools, "tool"),
                  row.restarts > 0 && counted(row.restarts, "restart")
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
              <span class="dim">in process {row.pid}</span>
            </>
          )}
        </List>
      </div>
      <div class="detail">{chosen ? <Details server={chosen} /> : item && <Missing rows={rows} item={item} />}</div>
    </div>
  )
}

export const Upstreams = ({ item }: ViewProps): JSX.Element => (
  <Await loaded={useLoad<ReadonlyArray<Upstream>>("upstreams", { every: 1000 })}>
    {(rows) =>
      rows.length > 0 ? (
        <Servers rows={rows} item={item} />
      ) : (
        <Empty title="No running Signalbox has a server behind it">
          Add servers under <code>mcpServers</code> in your config, or have <code>signalbox init</code> wrap those that
          your agent has. They appear here while the agent runs.
        </Empty>
      )
    }
  </Await>
)
