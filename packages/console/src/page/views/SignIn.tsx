import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { switchToken, tokenIn } from "../lib/token.js"

export const SignIn = ({ refusal }: { readonly refusal: string | undefined }): JSX.Element => {
  const [text, setText] = useState("")
  const submit = (event: Event) => {
    event.preventDefault()
    switchToken(tokenIn(text))
  }
  return (
    <form class="sign-in" onSubmit={submit}>
      <img src="icon.svg" alt="" />
      <h1>Sign in to Signalbox</h1>
      <p>
        Open the link that <code>signalbox console</code> or <code>npm start</code> printed. On a team's server, use
        your own token for it.
      </p>
      {refusal && (
        <p class="problem" role="alert">
          {refusal}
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
  )
}
