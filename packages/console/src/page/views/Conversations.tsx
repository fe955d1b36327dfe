import { dollars, spentText, sum } from "@signalbox/models/Amounts"
import { counted } from "@signalbox/shared/Wording"
import type { JSX } from "preact"
import { useLayoutEffect, useMemo } from "preact/hooks"
import type { Conversation, Turn } from "../../api/Shapes.js"
import { withQuery } from "../lib/api.js"
import { ago, number, visible } from "../lib/format.js"
import { hrefOf, setParam, useParam } from "../lib/route.js"
import { useLoad, useNow } from "../lib/useLoad.js"
import { Facts } from "../parts/Labels.js"
import { List, useChosen } from "../parts/List.js"
import { patternOf, Sought } from "../parts/Marked.js"
import { Await, Empty } from "../parts/States.js"
import { Exchange } from "./conversations/Exchange.js"
import type { ViewProps } from "./View.js"

const keyOf = ({ principal, project, id }: Conversation) => JSON.stringify([id, project, principal])

const Turns = ({ turns }: { readonly turns: ReadonlyArray<Turn> }) => {
  useLayoutEffect(() => document.querySelector(".match")?.scrollIntoView({ block: "center" }), [])
  return useMemo(
    () => (
      <Sought.Provider value={patternOf(turns.find(({ match }) => match)?.match?.forms ?? [])}>
        {turns.map((turn) => (
          <Exchange turn={turn} />
        ))}
      </Sought.Provider>
    ),
    [turns]
  )
}

interface TranscriptProps {
  readonly conversation: Conversation
  readonly team: boolean
  readonly search: string
}

const Transcript = ({ conversation, team, search }: TranscriptProps) => {
  const { principal, project, id, turns, cost } = conversation
  const loaded = useLoad<ReadonlyArray<Turn>>(withQuery("conversations/turns", { principal, project, id, search }), {
    stamp: turns
  })
  const basis = loaded.value?.findLast((turn) => turn.basis)?.basis
  const unanswered = loaded.value?.length === turns ? sum([cost, ...loaded.value.map((turn) => -(turn.cost ?? 0))]) : 0
  return (
    <>
      <h2 class="mono">{visible(id)}</h2>
      <Facts
        of={{
          Project: project,
          Principal: team && principal,
          "Builds on": basis && `${counted(basis.turns, "turn")} of ${basis.id}`,
          Turns: number(turns),
          Cost: spentText([conversation]),
          "Of that, for turns that failed or still run": unanswered > 0 && dollars(unanswered)
        }}
      />
      <Await loaded={loaded}>{(found) => <Turns turns={found} />}</Await>
    </>
  )
}

export const Conversations = ({ me, item }: ViewProps): JSX.Element => {
  const search = useParam("search")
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
            onInput={({ currentTarget }) => setParam("search", currentTarget.value)}
          />
        </div>
        <Await loaded={loaded}>
          {(rows) => (
            <List label="Conversations" layout="cards" rows={rows} rowHeight={52} keyOf={keyOf} selected={item}>
              {(row) => (
                <>
                  <b>{visible(row.title)}</b>
                  <span class="dim">{spentText([row])}</span>
                  <span class="dim">
                    {[row.model, counted(row.turns, "turn"), ...(me.team ? [row.principal] : [])].join(" · ")}
                  </span>
                  <span class="dim">{ago(row.updatedAt, now)}</span>
                </>
              )}
            </List>
          )}
        </Await>
      </div>
      <div class="detail">
        {chosen && <Transcript key={item} conversation={chosen} team={me.team} search={search} />}
        {item && !chosen && !!loaded.value?.length && (
          <Empty title="This conversation is not listed">It may have been deleted. Pick another, or search.</Empty>
        )}
        {loaded.value?.length === 0 &&
          (search ? (
            <Empty title="No conversation matches">
              All the words must be in one turn: its question, answer or names of files.
            </Empty>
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
