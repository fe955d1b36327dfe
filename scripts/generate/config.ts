/** The config's keys, from its Schema. */
import { jsonSchema } from "@signalbox/runtime/Config"
import * as Arr from "effect/Array"
import { type Key, keysOf, typeCell } from "./jsonSchema.js"
import { code, type Files, json, page, prose, sentence, table } from "./markdown.js"

/** Neighbours that differ in nothing but their name share a row. */
const rows = (keys: ReadonlyArray<Key>, prefix: string) =>
  Arr.isNonEmptyReadonlyArray(keys)
    ? Arr.groupWith(keys, (a, b) => a.description === b.description && typeCell(a) === typeCell(b)).map((same) => [
        same.map(({ path }) => code(path.slice(prefix.length).replace(/^\./, ""))).join(", "),
        typeCell(same[0]),
        prose(same[0].description)
      ])
    : []

const section = (top: Key, keys: ReadonlyArray<Key>): ReadonlyArray<string> => {
  const inside = keys.filter(({ path }) => path !== top.path && path.split(/[.[]/)[0] === top.path)
  const entry = [`${top.path}.NAME`, `${top.path}[]`].find((start) =>
    inside.every(({ path }) => path.startsWith(start))
  )
  const prefix = entry ?? top.path
  const tables = [...new Set(inside.map(({ form }) => form))].map((form) =>
    table(
      [form === undefined ? `Key in ${code(prefix)}` : `With ${code(form)}`, "Type", "Meaning"],
      rows(
        inside.filter((key) => key.form === form),
        prefix
      )
    )
  )
  return [`## ${prose(top.path)}`, `${sentence(top.description)} Type: ${top.type}.`, ...tables]
}

export const config = (): Files => {
  const schema = jsonSchema()
  const keys = keysOf(schema)
  return {
    "api/config.schema.json": json(schema),
    "docs/reference/config.md": page("Config reference", [
      "Every key of the [config file](configuration.md). `NAME` stands for a name of your choice, and `[]` for each entry of a list. " +
        'A key is optional unless it says otherwise. A length of time carries its unit, as in `"30s"` or `"7d"`.',
      ...keys.filter(({ path }) => !/[.[]/.test(path)).flatMap((top) => section(top, keys))
    ])
  }
}
