/** A server's lists and description, as far as a tape tells them. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { listings } from "@signalbox/protocol/Method"
import { objectOrEmpty } from "@signalbox/shared/Json"
import { unionOfCapabilities } from "../../HandlerMerge.js"
import { itemsOf } from "../../Lists.js"
import type { Entry } from "../../TapeRecorder.js"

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
