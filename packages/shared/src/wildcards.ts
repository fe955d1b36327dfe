/** `*` stands for any characters. Without a regular expression, no pattern can take long. */
export const fits = (pattern: string, name: string): boolean => {
  const [first = "", ...middle] = pattern.split("*")
  const last = middle.pop()
  if (last === undefined) return pattern === name
  if (!name.startsWith(first)) return false
  let at = first.length
  for (const part of middle) {
    const found = name.indexOf(part, at)
    if (found < 0) return false
    at = found + part.length
  }
  return name.length - last.length >= at && name.endsWith(last)
}
