import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { switchToken, tokenIn } from "../lib/token.js"

const noToken = "That holds no token. Paste the token alone, or the whole link, which ends in #token= and the token."

export const SignIn = ({ refusal }: { readonly refusal: string | undefined }): JSX.Element => {
  const [text, setText] = useState("")
  const [hasNoToken, setHasNoToken] = useState(false)
  const submit = (event: Event) => {
    event.preventDefault()
    const token = tokenIn(text)
    if (token !== undefined) return switchToken(token)
    // The field hides its text, so nobody could mend it.
    setText("")
    setHasNoToken(true)
  }
  const problem = hasNoToken ? noToken : refusal
  return (
    <main>
      <form class="sign-in" onSubmit={submit}>
        <img src="icon.svg" alt="" />
        <h1>Sign in to Signalbox</h1>
        <p>
          Open the link that <code>signalbox console</code> or <code>npm start</code> printed. On a team's server, use
          your own token for it.
        </p>
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        <input
          type="password"
          aria-label="Token or link"
          placeholder="Token or link"
          autocomplete="off"
          required
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  )
}
