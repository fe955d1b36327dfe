/** The rules that running processes have in force, how often each acted, and a draft. */

import { counted } from "@signalbox/shared/Wording"
import type { JSX } from "preact"
import type { RuleSet, Tally } from "../../api/Shapes.js"
import { number, time, visible } from "../lib/format.js"
import { hrefOf } from "../lib/route.js"
import { type Loaded, useLoad } from "../lib/useLoad.js"
import { Code } from "../parts/Code.js"
import { Facts, toneOf } from "../parts/Labels.js"
import { List, useChosen } from "../parts/List.js"
import { Empty, Loading } from "../parts/States.js"
import { Draft, draftKey, editDraft } from "./rules/Draft.js"
import { useTallies } from "./rules/tallies.js"
import type { ViewProps } from "./View.js"

type Rule = RuleSet["rules"][number] & { readonly key: string; readonly sets: Array<RuleSet> }
type Row = Rule | typeof draftKey

const keyOf = (row: Row) => (row === draftKey ? row : row.key)

/** Each rule once, however many processes have it. Where two mean different things by one name, both are listed. */
const rulesOf = (sets: ReadonlyArray<RuleSet>): ReadonlyArray<Rule> => {
  const rules = new Map<string, Rule>()
  const names = new Set<string>()
  for (const set of sets) {
    for (const rule of set.rules) {
      const identity = rule.json ?? rule.name
      const key = names.has(rule.name) ? `${set.owner}:${rule.name}` : `rule:${rule.name}`
      const listed = rules.get(identity) ?? { ...rule, key, sets: [] }
      listed.sets.push(set)
      rules.set(identity, listed)
      names.add(rule.name)
    }
  }
  return [...rules.values()]
}

const processes = (sets: ReadonlyArray<RuleSet>) =>
  `${sets.length === 1 ? "process" : "processes"} ${sets.map(({ pid }) => pid).join(", ")}`

const Refusals = ({ sets }: { readonly sets: ReadonlyArray<RuleSet> }) => (
  <>
    {[...new Set(sets.flatMap(({ refusal }) => refusal ?? []))].map((refusal) => (
      <p key={refusal} class="problem filter-problem" role="alert">
        <b>An edit of the config was refused.</b> The last good one stays in force, in{" "}
        {processes(sets.filter((set) => set.refusal === refusal))}.{"\n"}
        {visible(refusal)}
      </p>
    ))}
  </>
)

type Tallies = ReadonlyMap<string, Tally> | undefined

const summaryOf = (tallies: Tallies, { name }: Rule): string => {
  if (tallies === undefined) return "counting…"
  const { acted = 0, failed = 0 } = tallies.get(name) ?? {}
  return `acted ${counted(acted, "time")}${failed > 0 ? ` · failed ${counted(failed, "time")}` : ""}`
}

const Details = ({ rule, tallies }: { readonly rule: Rule; readonly tallies: Tallies }) => {
  const { name, json, sets } = rule
  const tally = tallies?.get(name)
  return (
    <>
      <div class="heading">
        <h2 class="mono">{visible(name)}</h2>
        <span class="grow" />
        {json !== undefined && (
          <button type="button" onClick={() => editDraft(json)}>
            Edit as a draft
          </button>
        )}
      </div>
      {tally !== undefined && tally.failed > 0 && (
        <p class="problem">It could not be evaluated for {counted(tally.failed, "message")}, and so refused them.</p>
      )}
      <Facts
        of={{
          "Acted, in the history": tallies && number(tally?.acted ?? 0),
          Last: tally && time(tally.lastAt),
          "In force in": processes(sets),
          Config: [...new Set(sets.flatMap(({ file }) => file ?? []))].join(", ")
        }}
      />
      {tally && (
        <a href={hrefOf("traffic", undefined, { filter: `${JSON.stringify(name)} in rules` })}>Show its traffic</a>
      )}
      {json === undefined ? (
        <p class="dim">This interceptor is written in code.</p>
      ) : (
        <Code text={visible(json)} isJson />
      )}
    </>
  )
}

const Listing = ({
  loaded,
  item
}: {
  readonly loaded: Loaded<ReadonlyArray<RuleSet>>
  readonly item: string | undefined
}) => {
  const tallies = useTallies()
  const rules = rulesOf(loaded.value ?? [])
  const rows: ReadonlyArray<Row> = [...rules, draftKey]
  const chosen = useChosen(rows, keyOf, item)
  const inForce = rules.length > 0 ? `${counted(rules.length, "rule")} in force` : "No running Signalbox has a rule."
  return (
    <>
      <Refusals sets={loaded.value ?? []} />
      <div class="split">
        <div class="side">
          <List label="Rules" layout="cards" rows={rows} rowHeight={52} keyOf={keyOf} selected={item}>
            {(row) =>
              row === draftKey ? (
                <>
                  <b>Try a draft</b>
                  <span />
                  <span class="dim">on the history</span>
                </>
              ) : (
                <>
                  <b class="mono">{visible(row.name)}</b>
                  <span>
                    <span class={`tag ${toneOf(row.action ?? "")}`}>{row.action ?? "code"}</span>
                  </span>
                  <span class="dim">{summaryOf(tallies, row)}</span>
                </>
              )
            }
          </List>
        </div>
        <div class="detail">
          {chosen === draftKey && <Draft />}
          {typeof chosen === "object" && <Details rule={chosen} tallies={tallies} />}
          {chosen === undefined && item !== undefined && (
            <Empty title="This rule is not in force">It was renamed or removed, or its process has ended.</Empty>
          )}
        </div>
      </div>
      <p class="status">{loaded.error ?? inForce}</p>
    </>
  )
}

export const Rules = ({ item }: ViewProps): JSX.Element => {
  const loaded = useLoad<ReadonlyArray<RuleSet>>("rules", { every: 1000 })
  return (loaded.value ?? loaded.error) === undefined ? <Loading /> : <Listing loaded={loaded} item={item} />
}
