import { consultedOf, excerptsOf, inWords, withheldLabel } from "@signalbox/models/Receipt"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import type { Conversation, Turn } from "../../api/Shapes.js"
import { withQuery } from "../lib/api.js"
import { ago, count, dollars, number, time, visible } from "../lib/format.js"
import { hrefOf, select } from "../lib/route.js"
import { useLoad, useNow } from "../lib/useLoad.js"
import { Code, Json } from "../parts/Code.js"
import { Facts, State } from "../parts/Labels.js"
import { List, useChosen } from "../parts/List.js"
import { Markdown } from "../parts/Markdown.js"
import { Await, Empty } from "../parts/States.js"
import type { ViewProps } from "./View.js"

const keyOf = ({ principal, project, id }: Conversation) => JSON.stringify([id, project, principal])

const Receipt = ({ receipt }: { readonly receipt: NonNullable<Turn["receipt"]> }) => {
  const groups = [
    { label: receipt.onServer ? "Sent from the server's disk" : "Sent", ...receipt.sent },
    { label: "Sent in excerpts", ...excerptsOf(receipt) },
    { label: "Sent earlier", ...receipt.unchanged },
    { label: "Searchable", ...receipt.searchable },
    { label: "Looked into", ...consultedOf(receipt) },
    { label: "Seen in searches or history", count: 0, paths: [], ...receipt.glimpsed },
    ...receipt.withheld.map((group) => ({ label: withheldLabel(group), ...group })),
    ...(receipt.notes ?? []).map((group) => ({ label: `Note, ${group.note}`, ...group }))
  ].filter((group) => group.count > 0)
  return (
    <dl class="receipt">
      {groups.map((group) => (
        <div key={group.label}>
          <dt>
            {visible(group.label)} ({number(group.count)})
          </dt>
          <dd class="mono">{visible(inWords(group))}</dd>
        </div>
      ))}
    </dl>
  )
}

const Exchange = ({ turn }: { readonly turn: Turn }) => {
  const { inputTokens, cachedInputTokens: cached, outputTokens } = turn.usage
  const bill = [
    `${number(inputTokens)} tokens in${cached > 0 ? ` (${number(cached)} cached)` : ""}`,
    `${number(outputTokens)} out`,
    turn.cost === undefined ? "no price" : dollars(turn.cost)
  ]
  return (
    <article class="turn">
      <div class="question">
        <Markdown text={turn.question} />
        {turn.receipt && <Receipt receipt={turn.receipt} />}
      </div>
      <div class="heading">
        <b>{turn.model}</b>
        <span class="dim">{[time(turn.at), ...bill].join(" · ")}</span>
      </div>
      {turn.calls.map((call) => (
        <details>
          <summary>
            Called <span class="mono">{visible(call.name)}</span> <State is={call.isError ? "error" : "ok"} />
          </summary>
          <div class="pair">
            <Json value={call.arguments} />
            <Code text={call.result} />
          </div>
        </details>
      ))}
      <Markdown text={turn.answer} />
    </article>
  )
}

const Transcript = ({ conversation, team }: { readonly conversation: Conversation; readonly team: boolean }) => {
  const { principal, project, id, turns, cost } = conversation
  const loaded = useLoad<ReadonlyArray<Turn>>(withQuery("conversations/turns", { principal, project, id }), {
    stamp: turns
  })
  return (
    <>
      <h2 class="mono">{visible(id)}</h2>
      <Facts of={{ Project: project, Principal: team && principal, Turns: number(turns), Cost: dollars(cost) }} />
      <Await loaded={loaded}>
        {(found) => (
          <>
            {found.map((turn) => (
              <Exchange turn={turn} />
            ))}
          </>
        )}
      </Await>
    </>
  )
}

export const Conversations = ({ me, item }: ViewProps): JSX.Element => {
  const [search, setSearch] = useState("")
  const loaded = useLoad<ReadonlyArray<Conversation>>(withQuery("conversations", { search }), { every: 2000 })
  const chosen = useChosen(loaded.value ?? [], keyOf, item)
  const now = useNow()
  return (
    <div class="split">
      <div class="side">
        <div class="bar">
          <input
            type="search"
            aria-label="Search conversations"
            placeholder="Search questions and answers"
            maxLength={500}
            value={search}
            onInput={({ currentTarget }) => {
              setSearch(currentTarget.value)
              select(undefined)
            }}
          />
        </div>
        <Await loaded={loaded}>
          {(rows) => (
            <List label="Conversations" layout="cards" rows={rows} rowHeight={52} keyOf={keyOf} selected={item}>
              {(row) => (
                <>
                  <b>{visible(row.title)}</b>
                  <span class="dim">{dollars(row.cost)}</span>
                  <span class="dim">
                    {[row.model, count(row.turns, "turn"), ...(me.team ? [row.principal] : [])].join(" · ")}
                  </span>
                  <span class="dim">{ago(row.updatedAt, now)}</span>
                </>
              )}
            </List>
          )}
        </Await>
      </div>
      <div class="detail">
        {chosen && <Transcript key={item} conversation={chosen} team={me.team} />}
        {loaded.value?.length === 0 &&
          (search ? (
            <Empty title="No conversation matches">All the words must be in one question or answer.</Empty>
          ) : (
            <Empty title="No conversation yet">
              Start Signalbox with a provider's key, such as <code>OPENAI_API_KEY</code>. Then ask your agent for a
              second opinion, or <a href={hrefOf("try", "chat")}>try the chat tool</a>.
            </Empty>
          ))}
      </div>
    </div>
  )
}
