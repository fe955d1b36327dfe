/** What `action` returns, or `undefined` if it throws. For code that runs before Effect is loaded, or without it. */
export const attempt = <A>(action: () => A): A | undefined => {
  try {
    return action()
  } catch {
    return undefined
  }
}
