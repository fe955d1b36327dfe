import { render } from "preact"
import { App } from "./App.js"
import { followRoute } from "./lib/route.js"
import { applyTheme } from "./lib/theme.js"
import { takeTokenFromLink } from "./lib/token.js"

const readLink = () => {
  takeTokenFromLink()
  followRoute()
}

addEventListener("hashchange", readLink)
readLink()
applyTheme()
render(<App />, document.body.appendChild(document.createElement("div")))
