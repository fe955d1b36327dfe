import { existsSync, readdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Load from "@signalbox/runtime/config/Load"
import * as Effect from "effect/Effect"
import { marked, type Token } from "marked"
import { describe, expect, it } from "vitest"
import { root } from "./support/sandbox.js"

const manual = readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" }).map((name) => join("docs", name))
const pages = ["README.md", ...manual.filter((path) => path.endsWith(".md"))]

const tokensOf = (file: string): ReadonlyArray<Token> => {
  const tokens: Array<Token> = []
  marked.walkTokens(marked.lexer(readFileSync(file, "utf8")), (token) => {
    if (token.type !== "space") tokens.push(token)
  })
  return tokens
}

/** As GitHub names them. */
const anchorsOf = (file: string): ReadonlyArray<string> =>
  tokensOf(file).flatMap((token) =>
    token.type === "heading"
      ? [
          token.text
            .toLowerCase()
            .replace(/[^\p{L}\p{N} _-]/gu, "")
            .replaceAll(" ", "-")
        ]
      : []
  )

const sampleValue = (name: string): string => {
  if (/DATABASE|POSTGRES|STORE/.test(name)) return "postgres://localhost/db"
  return /URL|ISSUER/.test(name) ? "https://example.com" : "a-sample-value-that-is-long-enough-for-a-key"
}

/** Sets every variable that the text needs. */
const environmentFor = (text: string) =>
  Object.fromEntries([...text.matchAll(/\$\{(?:env:)?(\w+)\}/g)].map(([, name = ""]) => [name, sampleValue(name)]))

/** For each namespace of the library, such as `Tool`, the names that it publishes. */
const published = new Map(
  readdirSync(join(root, "api/library"))
    .flatMap((name) => readFileSync(join(root, "api/library", name), "utf8").split(/^## /m))
    .map((section) => [
      /^(\w+)\.\*/.exec(section)?.[1],
      [...section.matchAll(/^(?:const|function|class|interface|type|\/\/ Exported as) (\w+)/gm)].map(([, name]) => name)
    ])
)

describe.each(pages)("%s", (page) => {
  const file = join(root, page)
  const tokens = tokensOf(file)

  it("shows TypeScript only as a copy of a file in examples/", () => {
    for (const [index, token] of tokens.entries()) {
      if (token.type !== "code") continue
      const example = /^<!-- example: (\S+) -->/.exec(tokens[index - 1]?.raw ?? "")?.[1]
      if (example !== undefined) expect(token.text, example).toBe(readFileSync(join(root, example), "utf8").trimEnd())
      else expect(token.lang ?? "", `no example marker before:\n${token.text}`).not.toMatch(/^(ts|typescript)$/)
    }
  })

  it("names only what the library publishes", () => {
    for (const token of tokens) {
      const [, namespace, name] = (token.type === "codespan" && /^([A-Z]\w+)\.(?!ts\b)(\w+)/.exec(token.text)) || []
      if (namespace !== undefined && published.has(namespace))
        expect(published.get(namespace), token.raw).toContain(name)
    }
  })

  it("shows only valid configs", async () => {
    for (const token of tokens) {
      if (token.type !== "code" || token.lang !== "jsonc") continue
      const loading = Load.fromText(token.text, file, environmentFor(token.text))
      const problem = Effect.match(loading, { onFailure: ({ message }) => message, onSuccess: () => undefined })
      expect(await Effect.runPromise(problem), token.text).toBeUndefined()
    }
  })

  it("links only to files and headings that exist", () => {
    for (const token of tokens) {
      if ((token.type !== "link" && token.type !== "image") || /^[a-z]+:/.test(token.href)) continue
      const [path, anchor] = token.href.split("#")
      const target = path ? join(dirname(file), decodeURI(path)) : file
      expect(existsSync(target), token.href).toBe(true)
      if (anchor && target.endsWith(".md")) expect(anchorsOf(target), token.href).toContain(anchor)
    }
  })
})
