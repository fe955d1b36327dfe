import { isObject, type JsonObject } from "@signalbox/shared/Json"
import type { JSX } from "preact"
import { Code, Json } from "./Code.js"

/** Formats that can hold no script and name no other address. */
const plainImage = /^image\/(png|jpeg|gif|webp)$/

const Block = ({ block }: { readonly block: unknown }) => {
  if (!isObject(block)) return <Json value={block} />
  const { type, text, data, mimeType } = block
  if (type === "text" && typeof text === "string") return <Code text={text} />
  const isImage = type === "image" && typeof data === "string" && plainImage.test(String(mimeType))
  return isImage ? (
    <img class="picture" src={`data:${mimeType};base64,${data}`} alt="From the tool" />
  ) : (
    <Json value={block} />
  )
}

/** A tool's result as its content, and any other as JSON. */
export const Result = ({ result }: { readonly result: JsonObject }): JSX.Element =>
  Array.isArray(result.content) && result.content.length > 0 ? (
    <div class="stack">
      {result.content.map((block) => (
        <Block block={block} />
      ))}
      <details>
        <summary>As JSON</summary>
        <Json value={result} />
      </details>
    </div>
  ) : (
    <Json value={result} />
  )
