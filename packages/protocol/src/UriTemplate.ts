import { UriTemplateMatcher } from "uri-template-matcher"

export type Variables = Readonly<Record<string, string | ReadonlyArray<string>>>

export const maxUriLength = 8192

/** Reads the variables of an RFC 6570 template out of a URI. It throws if the template itself is malformed. */
export const matcherOf = (uriTemplate: string): ((uri: string) => Variables | undefined) => {
  const matcher = new UriTemplateMatcher()
  matcher.add(uriTemplate)
  return (uri) => {
    try {
      return uri.length > maxUriLength ? undefined : matcher.match(uri)?.params
    } catch {
      // A broken percent escape: such a URI fits no template.
      return undefined
    }
  }
}
