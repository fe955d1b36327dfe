import type { JSX } from "preact"
import type { Session } from "../../api/Shapes.js"
import { ago, span, time, visible } from "../lib/format.js"
import { go } from "../lib/route.js"
import { useLoad, useNow } from "../lib/useLoad.js"
import { Json } from "../parts/Code.js"
import { Facts, Section } from "../parts/Labels.js"
import { List, useChosen } from "../parts/List.js"
import { Await, Empty } from "../parts/States.js"
import type { ViewProps } from "./View.js"

const keyOf = ({ id }: Session) => id

const clientOf = ({ client }: Session) =>
  client ? visible(`${client.name} ${client.version}`) : "A client with no name"

const showTraffic = ({ id }: Session) => go("traffic", undefined, { filter: `session == ${JSON.stringify(id)}` })

const Details = ({ session, now }: { readonly session: Session; readonly now: number }) => (
  <>
    <div class="heading">
      <h2>{clientOf(session)}</h2>
      <button type="button" onClick={() => showTraffic(session)}>
        Show its traffic
      </button>
    </div>
    <Facts
      of={{
        Principal: session.principal,
        Transport: session.transport,
        Revision: session.revision,
        Opened: time(session.createdAt),
        "Last active": time(session.lastActiveAt),
        "Expires in": span(session.expiresAt - now),
        Id: session.id,
        Subscriptions: session.subscriptions.join(", ")
      }}
    />
    <Section title="Capabilities">
      <Json value={session.capabilities} />
    </Section>
  </>
)

const Open = ({ rows, item, me }: ViewProps & { readonly rows: ReadonlyArray<Session> }) => {
  const [chosen, now] = [useChosen(rows, keyOf, item), useNow()]
  return (
    <div class="split">
      <div class="side">
        <List label="Sessions" layout="cards" rows={rows} rowHeight={52} keyOf={keyOf} selected={item}>
          {(row) => (
            <>
              <b>{clientOf(row)}</b>
              <span class="dim">{row.transport}</span>
              <span class="dim">{me.team ? row.principal : row.revision}</span>
              <span class="dim">active {ago(row.lastActiveAt, now)}</span>
            </>
          )}
        </List>
      </div>
      <div class="detail">
        {chosen ? <Details session={chosen} now={now} /> : <Empty title="This session has ended">Pick another.</Empty>}
      </div>
    </div>
  )
}

export const Sessions = (props: ViewProps): JSX.Element => (
  <Await loaded={useLoad<ReadonlyArray<Session>>("sessions", { every: 2000 })}>
    {(rows) =>
      rows.length > 0 ? (
        <Open rows={rows} {...props} />
      ) : (
        <Empty title="No client has a session">
          An agent appears here once it connects. Clients of revision 2026-07-28 need no session, so look for those in
          the traffic.
        </Empty>
      )
    }
  </Await>
)
