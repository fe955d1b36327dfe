/** A model's Markdown as elements. HTML in it is shown as text, and its images are links, so that nothing is fetched. */
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked"
import { type ComponentChildren, h, type JSX } from "preact"
import { useMemo } from "preact/hooks"
import { Code } from "./Code.js"

const maxCharacters = 100_000
const maxDepth = 24

const entities: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" }

const decoded = (text: string) => text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (all, name) => entities[name] ?? all)

const link = (href: string, content: ComponentChildren) =>
  /^https?:\/\//i.test(href) ? (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {content}
    </a>
  ) : (
    <span title={href}>{content}</span>
  )

type Render = (tokens: ReadonlyArray<Token> | undefined) => ComponentChildren

const table = ({ header, rows }: Tokens.Table, inner: Render) => {
  const line = (tag: "th" | "td", cells: ReadonlyArray<Tokens.TableCell>) =>
    h("tr", null, ...cells.map(({ align, tokens }) => h(tag, { style: { textAlign: align ?? "" } }, inner(tokens))))
  return (
    <table>
      <thead>{line("th", header)}</thead>
      <tbody>{rows.map((cells) => line("td", cells))}</tbody>
    </table>
  )
}

const element = (token: MarkedToken, inner: Render): ComponentChildren => {
  switch (token.type) {
    case "heading":
      return h(`h${Math.min(token.depth + 3, 6)}`, null, inner(token.tokens))
    case "paragraph":
      return <p>{inner(token.tokens)}</p>
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, inner(token.tokens))
    case "list":
      return token.ordered ? <ol start={token.start || 1}>{inner(token.items)}</ol> : <ul>{inner(token.items)}</ul>
    case "list_item":
      return <li>{inner(token.tokens)}</li>
    case "checkbox":
      return token.checked ? "☑ " : "☐ "
    case "code":
      return <Code text={token.text} />
    case "codespan":
      return <code>{token.text}</code>
    case "link":
      return link(token.href, inner(token.tokens))
    case "image":
      return link(token.href, `[image: ${token.text || token.href}]`)
    case "table":
      return table(token, inner)
    case "br":
    case "hr":
      return h(token.type, null)
    case "text":
      return token.tokens ? inner(token.tokens) : decoded(token.text)
    case "escape":
      return token.text
    case "html":
      return token.block ? <Code text={token.raw.trimEnd()} /> : token.raw
    default:
      return null
  }
}

const renderAt =
  (depth: number): Render =>
  (tokens) =>
    tokens?.map((token) => (depth > maxDepth ? token.raw : element(token as MarkedToken, renderAt(depth + 1))))

const tokensOf = (text: string): ReadonlyArray<Token> | undefined => {
  try {
    return text.length > maxCharacters ? undefined : Lexer.lex(text, { gfm: true, breaks: true })
  } catch {
    // Nesting deep enough to exhaust the stack.
    return undefined
  }
}

export const Markdown = ({ text }: { readonly text: string }): JSX.Element =>
  useMemo(() => {
    const tokens = tokensOf(text)
    return tokens === undefined ? <Code text={text} /> : <div class="prose">{renderAt(0)(tokens)}</div>
  }, [text])
