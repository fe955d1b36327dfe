import { render } from "preact"
import { App } from "./App.js"
import { watchTyping } from "./lib/keys.js"
import { followRoute } from "./lib/route.js"
import { applyTheme } from "./lib/theme.js"
import { takeTokenFromLink } from "./lib/token.js"

addEventListener("hashchange", () => (takeTokenFromLink() ? location.reload() : followRoute()))
takeTokenFromLink()
followRoute()
applyTheme()
watchTyping()
render(<App />, document.body.appendChild(document.createElement("div")))
