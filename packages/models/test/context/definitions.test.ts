import { describe, expect, it } from "vitest"
import { definitions } from "../../src/internal/context/definitions.js"

const found = (name: string, text: string): string =>
  definitions(name, text.split("\n"))
    .map(({ end, line, name, parent }) => `${parent === undefined ? "" : `${parent.name}.`}${name} ${line}-${end}`)
    .join(", ")

describe("definitions", () => {
  it.each([
    [
      "a.py",
      'LIMIT = 3\nclass Cart(Base):\n    """\ndef quoted():\n    """\n    async def total(\n        self,\n    ):\n        return f(1)\n\nprint(1)',
      "LIMIT 1-1, Cart 2-9, Cart.total 6-9"
    ],
    [
      "a.ts",
      "export class Cart {\n  async total(a: A): Promise<B> {\n    if (a) {\n      run(() => {\n      })\n    }\n  }\n}\nexport const add = (\n  a\n) => {\n}\n// function gone() {\ntype Id = string",
      "Cart 1-8, Cart.total 2-7, add 9-12, Id 14-14"
    ],
    ["a.go", "type Cart struct {\n}\nfunc (c *Cart) Total() int {\n\treturn sum(c)\n}", "Cart 1-2, Total 3-5"],
    [
      "a.rs",
      "pub struct Cart;\nimpl<T> Display for Cart {\n    pub(crate) fn total<T>(&self)\n    where T: X,\n    {\n    }\n}",
      "Cart 1-1, Cart 2-7, Cart.total 3-6"
    ],
    [
      "A.java",
      "public final class Cart implements X {\n  public static <T> List<T> total(int a,\n      int b) throws E {\n    return sum(a);\n  }\n}",
      "Cart 1-6, Cart.total 2-5"
    ],
    [
      "a.c",
      "#define MAX 3\nint total(void);\nstatic char *total(int a)\n{\n#if X\n    sum(a);\n#endif\ndone:\n    return 0;\n}",
      "MAX 1-1, total 3-10"
    ],
    ["a.rb", "module Shop\n  def self.empty?\n    true\n  end\nend", "Shop 1-5, Shop.empty 2-4"],
    ["a.test.js", 'describe("a cart", () => {\n  it("adds up", () => {\n  })\n})', "a cart 1-4, a cart.adds up 2-3"],
    ["a.md", "# Shop\n```sh\n# comment\n```\n## Cart\ntext\n# Other", "Shop 1-6, Shop.Cart 5-6, Other 7-7"],
    ["a.rst", "Shop\n====\n\nCart\n----\ntext", "Shop 1-6, Shop.Cart 4-6"],
    ["a.yaml", "type thing:", ""]
  ])("of %s", (name, text, expected) => {
    expect(found(name, text)).toBe(expected)
  })
})
