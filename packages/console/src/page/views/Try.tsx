import type { JSX } from "preact"
import { useMemo } from "preact/hooks"
import { clientName } from "../../api/constants.js"
import type { Me, Tool } from "../../api/Shapes.js"
import { useCell } from "../lib/cell.js"
import { visible } from "../lib/format.js"
import { hrefOf, setParam, useParam } from "../lib/route.js"
import { useLoad } from "../lib/useLoad.js"
import { waiting } from "../lib/waiting.js"
import { Section, State } from "../parts/Labels.js"
import { List, useChosen } from "../parts/List.js"
import { Result } from "../parts/Result.js"
import { Await, Empty } from "../parts/States.js"
import { attempts, isRunning } from "./try/calls.js"
import { Form } from "./try/Form.js"
import type { ViewProps } from "./View.js"

const keyOf = ({ name }: Tool) => name

const Outcome = ({ name, me }: { readonly name: string; readonly me: Me }) => {
  const attempt = useCell(attempts).get(name)
  // A consultation, and a tool that its model calls, are paused under other names than the tool that was tried.
  const own = useCell(waiting)?.filter((row) => row.client === clientName && row.principal === me.principal)
  const pause = own?.findLast((row) => row.tool === name) ?? own?.findLast((row) => !attempts.value.has(row.tool ?? ""))
  if (attempt === undefined) return null
  if (isRunning(attempt)) {
    return pause ? (
      <p class="reason" role="status">
        Paused by the rule <b>{pause.rule}</b>. <a href={hrefOf("pauses", pause.id)}>Review it</a>
      </p>
    ) : (
      <p class="dim" role="status">
        Running… {visible(attempt.progress ?? "")}
      </p>
    )
  }
  const aside = (
    <>
      <State is={attempt.error || attempt.result?.isError ? "error" : "ok"} />
      <a href={hrefOf("traffic")}>See the traffic</a>
    </>
  )
  return (
    <Section title="Result" aside={aside}>
      {attempt.result ? <Result result={attempt.result} /> : <p class="problem">{visible(attempt.error ?? "")}</p>}
    </Section>
  )
}

const Tools = ({ tools, me, item }: ViewProps & { readonly tools: ReadonlyArray<Tool> }) => {
  const search = useParam("search")
  const rows = useMemo(
    () => tools.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase())),
    [tools, search]
  )
  // One that was tried comes first, then the tools of other servers, which need no provider's key.
  const preferred = [
    [...attempts.value.keys()].at(-1),
    rows.find(({ name }) => name.includes("__"))?.name,
    rows[0]?.name
  ]
  useChosen(
    preferred.flatMap((name) => rows.filter((row) => row.name === name)),
    keyOf,
    item
  )
  const tool = rows.find(({ name }) => name === item)
  return (
    <div class="split">
      <div class="side">
        <div class="bar">
          <input
            type="search"
            aria-label="Find a tool"
            placeholder="Find a tool"
            value={search}
            onInput={({ currentTarget }) => setParam("search", currentTarget.value)}
          />
        </div>
        <List label="Tools" layout="cards single" rows={rows} rowHeight={52} keyOf={keyOf} selected={item}>
          {(row) => (
            <>
              <b class="mono">{visible(row.name)}</b>
              <span class="dim">{visible(row.description?.slice(0, 200) ?? "")}</span>
            </>
          )}
        </List>
      </div>
      <div class="detail">
        {tool ? (
          <>
            <h2 class="mono">{visible(tool.name)}</h2>
            <p class="description">{visible(tool.description ?? "")}</p>
            <Form key={tool.name} tool={tool} />
            <Outcome name={tool.name} me={me} />
          </>
        ) : (
          <Empty title="No such tool">
            Pick one from the list. Servers under <code>mcpServers</code> in your config add theirs.
          </Empty>
        )}
      </div>
    </div>
  )
}

export const Try = (props: ViewProps): JSX.Element => (
  <Await loaded={useLoad<ReadonlyArray<Tool>>("tools")}>{(tools) => <Tools tools={tools} {...props} />}</Await>
)
