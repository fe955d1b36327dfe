import axe from "axe-core"
import type { Page } from "playwright-core"

/** Each breach of WCAG 2.2 AA or of axe-core's best practices, with the elements at fault. */
export const violations = async (page: Page): Promise<ReadonlyArray<string>> => {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source)
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
  const options: axe.RunOptions = { runOnly, preload: false, resultTypes: ["violations"] }
  const found = await page.evaluate<ReadonlyArray<axe.Result>>(
    `axe.run(${JSON.stringify(options)}).then((results) => results.violations)`
  )
  return found.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 100)).join(" | ")}`)
}
