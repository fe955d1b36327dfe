// Large tool results, in the shapes that servers send. Each is a function from a size in bytes to the result's JSON.

/** Scatters whole numbers over the range from 0 to 1. */
const scatter = (n) => Math.abs(Math.sin(n + 1) * 43758.5453) % 1

/** The texts of `make(0)`, `make(1)` and so on, until they come to `bytes`. */
export const fill = (bytes, make) => {
  const parts = []
  for (let size = 0; size < bytes; size += Buffer.byteLength(parts.at(-1)) + 1) parts.push(make(parts.length))
  return parts
}

export const textResult = (text) => JSON.stringify({ content: [{ type: "text", text }] })

const structuredResult = (items) => `{"content":[],"structuredContent":{"items":[${items.join(",")}]}}`

export const logLine = (n) =>
  `2026-03-01T10:${10 + (n % 50)}:07Z INFO request ${n} served from the cache in ${n % 97} ms for /api/orders/${n * 7}`

const row = (n) =>
  JSON.stringify({ id: n, name: `Customer ${n}`, active: n % 3 === 0, tags: ["new", "eu"], owner: { id: n % 500 } })

const sentences = ["Пример строки на русском языке", "これは日本語の例文です", "Ça coûte très cher à Zürich 🙂"]

export const shapes = {
  "One long text": (bytes) => textResult(fill(bytes * 0.99, logLine).join("\n")),
  "JSON in a text": (bytes) => textResult(`[${fill(bytes * 0.83, row).join(",")}]`),
  "Text that is not ASCII": (bytes) => textResult(fill(bytes * 0.98, (n) => `${sentences[n % 3]} ${n}`).join("\n")),
  Base64: (bytes) => {
    const data = Buffer.alloc(bytes * 0.75, Buffer.from(Array.from({ length: 4099 }, (_, n) => scatter(n) * 256)))
    return JSON.stringify({ content: [{ type: "image", mimeType: "image/png", data: data.toString("base64") }] })
  },
  "Small objects": (bytes) => structuredResult(fill(bytes, row)),
  Floats: (bytes) => structuredResult(fill(bytes, (n) => String(scatter(n) - 0.5))),
  "Objects with 1.0 and 64-bit ids": (bytes) =>
    structuredResult(
      fill(bytes, (n) => `{"id":${9007199254740993n + BigInt(n)},"name":"Item ${n}","price":${n % 90}.0}`)
    )
}
