const item = /([\w!#$%&'*+.^`|~-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g

/** The parameters of the Bearer challenge in a `WWW-Authenticate` header, which may hold other challenges too. */
export const bearerParameters = (header: string | undefined): ReadonlyMap<string, string> => {
  const parameters = new Map<string, string>()
  let scheme = ""
  for (const [, name = "", quoted, bare] of (header ?? "").matchAll(item)) {
    const value = quoted?.replace(/\\(.)/g, "$1") ?? bare
    if (value === undefined) scheme = name.toLowerCase()
    else if (scheme === "bearer") parameters.set(name.toLowerCase(), value)
  }
  return parameters
}
