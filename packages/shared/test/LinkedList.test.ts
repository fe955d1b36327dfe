import { describe, expect, it } from "vitest"
import { LinkedList } from "../src/LinkedList.js"

const listOf = (...names: ReadonlyArray<string>) => {
  const list = new LinkedList<{ readonly name: string }>()
  const links = names.map((name) => list.add({ name }))
  return { list, links, names: () => [...list].map(({ name }) => name).join("") }
}

describe("LinkedList", () => {
  it.each([
    [0, "bcd"],
    [1, "acd"],
    [2, "abd"]
  ])("keeps its order when item %i is removed, even twice", (index, left) => {
    const { list, links, names } = listOf("a", "b", "c")
    links[index]?.remove()
    list.add({ name: "d" })
    links[index]?.remove()
    expect(names()).toBe(left)
  })

  it("lets items be removed while it is gone through", () => {
    const { list, links } = listOf("a", "b", "c")
    expect(list.isEmpty).toBe(false)
    let seen = ""
    for (const { name } of list) {
      seen += name
      for (const link of links) link.remove()
    }
    expect(seen).toBe("abc")
    expect(list.isEmpty).toBe(true)
  })
})
