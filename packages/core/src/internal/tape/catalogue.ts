/** A server's lists and description, as far as a tape tells them. */
import { objectOrEmpty } from "@signalbox/protocol/internal/Json"
import { listings } from "@signalbox/protocol/internal/Method"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { Entry } from "../../TapeRecorder.js"
import { itemsOf } from "../lists.js"
import { unionOfCapabilities } from "../mergeHandlers.js"

/** One answer to a list method or `server/discover` that has all that these answers have. */
export const joinLists = (method: string, entries: ReadonlyArray<Entry>): Mcp.Result => {
  const results = entries.map(({ result }) => result ?? {})
  const { nextCursor: _, ...first } = results[0] ?? {}
  const listing = listings.get(method)
  if (listing === undefined) {
    return {
      ...first,
      capabilities: results.map((each) => objectOrEmpty(each.capabilities)).reduce(unionOfCapabilities, {})
    }
  }
  const items = new Map(results.flatMap((each) => itemsOf(each, listing)).map((item) => [item[listing.key], item]))
  return { ...first, [listing.items]: [...items.values()] }
}
