/** What stands in a view's place while it has nothing to show. */
import type { ComponentChildren, JSX } from "preact"
import { useCell } from "../lib/cell.js"
import type { Loaded } from "../lib/useLoad.js"
import { outage } from "../lib/waiting.js"

export const Empty = (props: { readonly title: string; readonly children?: ComponentChildren }): JSX.Element => (
  <div class="empty">
    <h2>{props.title}</h2>
    <p>{props.children}</p>
  </div>
)

export const Loading = (): JSX.Element => (
  <div class="empty loading" aria-busy="true">
    Loading…
  </div>
)

interface Props<A> {
  readonly loaded: Loaded<A>
  readonly children: (value: A) => JSX.Element
}

export const Await = <A,>({ loaded: { value, error }, children }: Props<A>): JSX.Element => {
  const isAnnounced = useCell(outage) !== undefined
  if (value !== undefined) {
    return (
      <>
        {error !== undefined && !isAnnounced && (
          <p class="problem" role="alert">
            {error} What you see may be out of date.
          </p>
        )}
        {children(value)}
      </>
    )
  }
  return error === undefined ? <Loading /> : <Empty title="This is not available">{error}</Empty>
}
