import type { JSX } from "preact"
import { useEffect, useErrorBoundary, useState } from "preact/hooks"
import type { Me } from "../api/Shapes.js"
import { refused } from "./lib/api.js"
import { useCell } from "./lib/cell.js"
import { useKeys } from "./lib/keys.js"
import { hrefOfTab, route } from "./lib/route.js"
import { switchTheme } from "./lib/theme.js"
import { toast } from "./lib/toast.js"
import { switchToken, token } from "./lib/token.js"
import { useLoad } from "./lib/useLoad.js"
import { outage, waiting, watchPauses } from "./lib/waiting.js"
import { Empty, Loading } from "./parts/States.js"
import { Conversations } from "./views/Conversations.js"
import { Help } from "./views/Help.js"
import { Pauses } from "./views/Pauses.js"
import { Rules } from "./views/Rules.js"
import { Sessions } from "./views/Sessions.js"
import { SignIn } from "./views/SignIn.js"
import { Spend } from "./views/Spend.js"
import { Traffic } from "./views/Traffic.js"
import { Try } from "./views/Try.js"
import { Upstreams } from "./views/Upstreams.js"
import type { ViewProps } from "./views/View.js"

const views = [
  { name: "traffic", label: "Traffic", View: Traffic },
  { name: "pauses", label: "Pauses", View: Pauses },
  { name: "conversations", label: "Conversations", View: Conversations },
  { name: "spend", label: "Spend", View: Spend },
  { name: "upstreams", label: "Upstreams", View: Upstreams },
  { name: "sessions", label: "Sessions", View: Sessions },
  { name: "try", label: "Try a tool", View: Try },
  { name: "rules", label: "Rules", View: Rules }
] as const

const Tabs = ({ current }: { readonly current: string }) => {
  const paused = useCell(waiting)?.length ?? 0
  return (
    <nav aria-label="Views">
      {views.map(({ name, label }, index) => (
        <a key={name} href={hrefOfTab(name)} aria-current={name === current && "page"} title={`Key ${index + 1}`}>
          {label}
          {name === "pauses" && paused > 0 && <span class="count">{paused}</span>}
        </a>
      ))}
    </nav>
  )
}

/** What one odd record breaks is one view, until the person moves on. */
const Guarded = ({ View, ...props }: ViewProps & { readonly View: (props: ViewProps) => JSX.Element }) => {
  const [error, reset] = useErrorBoundary()
  useEffect(reset, [props.item, View])
  return error ? <Empty title="This could not be shown">{String(error)}</Empty> : <View {...props} />
}

const Shell = ({ me }: { readonly me: Me }) => {
  const { view, item } = useCell(route)
  const [trouble, note] = [useCell(outage), useCell(toast)]
  const [helping, setHelping] = useState(false)
  const { name, View } = views.find((each) => each.name === view) ?? views[0]
  useEffect(() => {
    const stop = new AbortController()
    void watchPauses(stop.signal)
    return () => stop.abort()
  }, [])
  useKeys({
    ...Object.fromEntries(views.map((each, index) => [index + 1, () => location.assign(hrefOfTab(each.name))])),
    "?": () => setHelping(true),
    "/": () => document.querySelector<HTMLInputElement>("input[type=search]")?.focus(),
    t: switchTheme
  })
  return (
    <>
      <header>
        <h1 class="brand">
          <img src="icon.svg" alt="" />
          Signalbox
        </h1>
        <Tabs current={name} />
        <span class={`state ${trouble ? "bad" : "good"}`}>{trouble ? "Disconnected" : "Live"}</span>
        {me.team && (
          <button
            type="button"
            class="quiet sign-out"
            onClick={() => switchToken("")}
            title={`${me.principal}. Roles: ${me.roles.join(", ") || "none"}`}
          >
            <span>Sign out {me.principal}</span>
          </button>
        )}
        <button type="button" class="quiet" onClick={switchTheme} aria-label="Switch theme" title="Switch theme (t)">
          <span class="half" />
        </button>
        <button type="button" class="quiet" onClick={() => setHelping(true)} aria-label="Help" title="Help (?)">
          ?
        </button>
      </header>
      {trouble && (
        <p class="banner" role="alert">
          {trouble} What you see may be out of date. This page keeps trying
          {me.team ? "." : "; if Signalbox has stopped, start it again and open the new link."}
        </p>
      )}
      <main>
        <Guarded View={View} me={me} item={item} />
      </main>
      <output class="toast">{note}</output>
      {helping && <Help version={me.version} onClose={() => setHelping(false)} />}
    </>
  )
}

/** Whatever keeps a token from working, the form is there to take another. */
const SignedIn = () => {
  const { value: me, error } = useLoad<Me>("me", { every: 5000 })
  // A change of roles starts every view afresh, with what the person may see now.
  if (me !== undefined) return <Shell key={me.roles.join()} me={me} />
  return error === undefined ? <Loading /> : <SignIn refusal={error} />
}

export const App = (): JSX.Element => {
  const refusal = useCell(refused)
  return <div class="app">{token() === "" || refusal ? <SignIn refusal={refusal} /> : <SignedIn />}</div>
}
