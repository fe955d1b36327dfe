/** A model's Markdown as elements. HTML in it is shown as text, and its images are links, so that nothing is fetched. */
import { decodeHTMLStrict } from "entities/decode"
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked"
import { type ComponentChildren, h, type JSX } from "preact"
import { useMemo } from "preact/hooks"
import { Code } from "./Code.js"
import { Wide } from "./Labels.js"
import { Marked } from "./Marked.js"

const maxCharacters = 100_000
const maxDepth = 24

const lineBreak = /^<br\s*\/?>\s*$/i

/** Markdown would take the marks off `__init__`, and strike out what lies between the tildes of `~5/~10`. */
const isLiteral = ({ raw }: Token) => /^(__\w+__$|~[^~])/.test(raw)

const link = (href: string, content: ComponentChildren) =>
  /^https?:\/\//i.test(href) ? (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {content}
    </a>
  ) : (
    <span title={href}>{content}</span>
  )

type Render = (tokens: ReadonlyArray<Token> | undefined) => ComponentChildren

/** A cell of one word stays on one line, and a long one is not pressed into a thin column. */
const classOf = (cell: string) => {
  if (!/\s/.test(cell)) return "word"
  return cell.length > 60 ? "long" : undefined
}

const table = ({ header, rows }: Tokens.Table, inner: Render) => {
  const cell = (Tag: "th" | "td", { align, text, tokens }: Tokens.TableCell) => (
    <Tag class={classOf(text)} style={{ textAlign: align ?? "" }}>
      {inner(tokens)}
    </Tag>
  )
  return (
    <Wide>
      <table>
        <thead>
          <tr>{header.map((each) => cell(each.text === "" ? "td" : "th", each))}</tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>{cells.map((each) => cell("td", each))}</tr>
          ))}
        </tbody>
      </table>
    </Wide>
  )
}

const element = (token: MarkedToken, inner: Render, topHeading: number): ComponentChildren => {
  switch (token.type) {
    case "heading":
      return h(`h${Math.max(4, Math.min(4 + token.depth - topHeading, 6))}`, null, inner(token.tokens))
    case "paragraph":
      return <p>{inner(token.tokens)}</p>
    case "blockquote":
    case "em":
      return h(token.type, null, inner(token.tokens))
    case "strong":
    case "del":
      return isLiteral(token) ? <Marked text={token.raw} /> : h(token.type, null, inner(token.tokens))
    case "list":
      return token.ordered ? <ol start={Number(token.start)}>{inner(token.items)}</ol> : <ul>{inner(token.items)}</ul>
    case "list_item":
      return <li>{inner(token.tokens)}</li>
    case "checkbox":
      return token.checked ? "☑ " : "☐ "
    case "code":
      return <Code text={token.text} />
    case "codespan":
      return (
        <code>
          <Marked text={token.text} />
        </code>
      )
    case "link":
      return link(decodeHTMLStrict(token.href), inner(token.tokens))
    case "image":
      return link(token.href, `[image: ${token.text || token.href}]`)
    case "table":
      return table(token, inner)
    case "br":
    case "hr":
      return h(token.type, null)
    case "text":
      return token.tokens ? inner(token.tokens) : <Marked text={decodeHTMLStrict(token.raw)} />
    case "escape":
      return token.text
    case "html":
      if (lineBreak.test(token.raw)) return <br />
      return token.block ? <Code text={token.raw.trimEnd()} /> : token.raw
    default:
      return null
  }
}

const renderAt =
  (depth: number, topHeading: number): Render =>
  (tokens) =>
    tokens?.map((token) =>
      depth > maxDepth ? token.raw : element(token as MarkedToken, renderAt(depth + 1, topHeading), topHeading)
    )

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
    if (tokens === undefined) return <Code text={text} />
    const topHeading = Math.min(6, ...tokens.flatMap((token) => (token.type === "heading" ? token.depth : [])))
    return <div class="prose">{renderAt(0, topHeading)(tokens)}</div>
  }, [text])
