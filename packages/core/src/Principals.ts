/** Whoever did not have to sign in. */
export const local = "local"

export const forms = "token:NAME, user:NAME or local"

/** Each way of signing in has its own prefix, so no name can be taken for another kind's, or for `local`. */
export const ofToken = (name: string): string => `token:${name}`

export const ofUser = (subject: string): string => `user:${subject}`

export const isUser = (principal: string): boolean => principal.startsWith(ofUser(""))

/** Not a principal, but it stands beside them in the config's `roles`. */
export const ofGroup = (name: string): string => `group:${name}`

/** Whether a bearer token has the form of an API token. */
export const isApiToken = (text: string): boolean => /^sbx_[\w-]{43}$/.test(text)
