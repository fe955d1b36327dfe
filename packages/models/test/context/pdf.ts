import { deflateSync } from "node:zlib"

/** A PDF with one compressed page for each text. A reader rebuilds the table of offsets. */
export const pdf = (...pages: ReadonlyArray<string>): Buffer => {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, n) => `${4 + 2 * n} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ...pages.flatMap((text, n) => {
      const stream = deflateSync(Buffer.from(`BT /F 10 Tf 20 700 Td (${text}) Tj ET`, "latin1")).toString("latin1")
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * n} 0 R>>`,
        `<</Length ${stream.length}/Filter/FlateDecode>>\nstream\n${stream}\nendstream`
      ]
    })
  ]
  const body = objects.map((object, n) => `${n + 1} 0 obj\n${object}\nendobj\n`).join("")
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`, "latin1")
}
