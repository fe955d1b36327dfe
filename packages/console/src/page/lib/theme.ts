/** The page follows the system until a person chooses. */
const key = "signalbox-theme"

export const applyTheme = (): void => {
  document.documentElement.style.colorScheme = localStorage.getItem(key) ?? ""
}

export const switchTheme = (): void => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"
  const next = (localStorage.getItem(key) ?? system) === "dark" ? "light" : "dark"
  if (next === system) localStorage.removeItem(key)
  else localStorage.setItem(key, next)
  applyTheme()
}
