import type { ComponentChildren, JSX } from "preact"
import { visible } from "../lib/format.js"

const tones: Readonly<Record<string, ReadonlyArray<string>>> = {
  good: ["ok", "ready", "resumed"],
  warn: ["waiting", "starting", "running", "pause", "paused", "delay"],
  bad: ["error", "blocked", "block", "rejected", "failed", "fail", "lost"],
  odd: ["mocked", "mock", "modify"]
}

export const toneOf = (word: string): string => Object.keys(tones).find((tone) => tones[tone]?.includes(word)) ?? ""

/** An outcome, a status or a state, with its colour. */
export const State = ({ is }: { readonly is: string }): JSX.Element => <span class={`state ${toneOf(is)}`}>{is}</span>

/** Those without a value are left out. */
export const Facts = ({ of }: { readonly of: Readonly<Record<string, string | undefined | false>> }): JSX.Element => (
  <dl class="facts">
    {Object.entries(of).map(
      ([name, value]) =>
        value && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{visible(value)}</dd>
          </div>
        )
    )}
  </dl>
)

interface SectionProps {
  readonly title: string
  readonly aside?: ComponentChildren
  readonly children: ComponentChildren
}

export const Section = ({ title, aside, children }: SectionProps): JSX.Element => (
  <section aria-label={title}>
    <div class="heading">
      <h3>{title}</h3>
      {aside}
    </div>
    {children}
  </section>
)

/** Lets a table scroll sideways, by the keyboard too. */
export const Wide = ({ children }: { readonly children: ComponentChildren }): JSX.Element => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the focus
  <div class="wide" tabIndex={0}>
    {children}
  </div>
)
