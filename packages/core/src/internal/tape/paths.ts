import { parseJson, printJson } from "@signalbox/shared/Json"

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")

const inJson = (folder: string): string => JSON.stringify(folder.replace(/[\\/]+$/, "")).slice(1, -1)

/** The value with every path under the folder `from` moved under `to`. The root of a disk is no checkout, and stays. */
export const rebase = <A>(value: A, from: string, to: string): A => {
  const [old, now] = [inJson(from), inJson(to)]
  if (old === now || !/[\\/]/.test(old) || now === "") return value
  // Escapes are matched too, and kept, so that no path is found in the middle of one.
  const paths = new RegExp(String.raw`(?:(?<![\w.-])|(?<=\\[nrt]))${escaped(old)}(?![\w-]|\.\w)|(\\.)`, "g")
  return parseJson(printJson(value).replace(paths, (_, kept: string | undefined) => kept ?? now))
}
