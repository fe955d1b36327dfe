/** What people attach, beyond plain source files. */
import { pathToFileURL } from "node:url"
import { encode } from "iconv-lite"
import { describe, expect, it } from "vitest"
import { lookUp, unframed } from "./looking.js"
import { pdf } from "./pdf.js"
import { png, project, textOf, withheld } from "./project.js"
import { write } from "./tree.js"

// In pieces, so that secret scanners leave this file alone.
const token = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_")

describe("line ranges", () => {
  const files = {
    "a.ts": Array.from({ length: 30 }, (_, n) => `line ${n + 1}\r\n`).join(""),
    "at 12:30": "noon",
    "d/b": "",
    ".env": ""
  }

  it.each([
    [["a.ts:10-12"], [10, 11, 12]],
    [["a.ts#L10-L12"], [10, 11, 12]],
    [["a.ts#L10C3-L11C9"], [10, 11]],
    [["a.ts:7:15"], [7]],
    [["a.ts:29-99"], [29, 30]],
    [
      ["a.ts:1-2,9", "./a.ts:2-3"],
      [1, 2, 3, 9]
    ],
    [["URL#L4-L5"], [4, 5]]
  ])("%j sends those lines under their own numbers", async (entries, numbers) => {
    const { ask, prompt, root } = project(files)
    const { receipt } = await ask({
      context: entries.map((one) => one.replace("URL", pathToFileURL(`${root}/a.ts`).href))
    })
    expect(unframed(prompt())).toEqual(numbers.map((n) => `a.ts:${n}:line ${n}`))
    expect([receipt?.sent.count, receipt?.excerpts?.paths]).toEqual([0, ["a.ts"]])
  })

  it("gives way to the file's name, and to a name that exists", async () => {
    const { receipt } = await project(files).ask({ context: ["a.ts:1-2", "a.ts", "at 12:30"] })
    expect(receipt?.sent.paths).toEqual(["a.ts", "at 12:30"])
  })

  it("adds other lines in a later turn, and nothing when none are new", async () => {
    const { ask, requests } = project(files)
    const added = () => unframed(textOf(requests.at(-1)?.messages.slice(-1) ?? []))
    await ask({ context: ["a.ts:1-2"] })
    await ask({})
    expect(added()).toEqual([])
    await ask({ context: ["a.ts:20"] })
    expect(added()).toContain("a.ts:20:line 20")
    await ask({ context: ["a.ts"] })
    expect(added()).toContain("a.ts:30:line 30")
  })

  it.each([
    ["a.ts:12-10", "the lower comes first"],
    ["a.ts:0-3", "count from 1"],
    ["a.ts:31-40", "which has 30 lines"],
    ["d:1-2", "lines of a folder"],
    ["a.js:1-2", "Did you mean 'a.ts:1-2'?"],
    [".env:5-9", "Withheld, secret: .env"],
    ["../x:1-2", "outside the roots"]
  ])("refuses %s", async (entry, expected) => {
    expect(await project(files).refusal({ context: [entry] })).toContain(expected)
  })
})

describe("PDFs", () => {
  it("go as their pages' text, under the guards", async () => {
    const files = {
      "spec.PDF": pdf("The café opens", "", "at nine"),
      "scan.pdf": pdf(""),
      "key.pdf": pdf(token),
      "lfs.pdf": "oid 1"
    }
    const { ask, prompt } = project(files)
    const answer = await ask({ context: ["."] })
    expect(prompt()).toContain("1|[Page 1]\n2|The café opens\n3|[Page 2 has no text]\n4|\n5|[Page 3]\n6|at nine\n")
    expect(answer.receipt?.sent.paths).toEqual(["lfs.pdf", "spec.PDF"])
    expect(answer.receipt?.notes).toMatchObject([{ note: "a PDF, so only its text was read", paths: ["spec.PDF"] }])
    expect(withheld(answer)).toEqual({
      "a PDF without text, such as a scan": ["scan.pdf"],
      "secret: holds an access token": ["key.pdf"]
    })
  }, 60_000)

  it("are left to searches in a large tree", async () => {
    const files = Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`src/${n}.txt`, ""]))
    const { results } = await lookUp({ ...files, "src/spec.pdf": pdf("Open at nine") }, [
      ["search_files", { query: "nine" }]
    ])
    expect(unframed(results[0])).toEqual(["src/spec.pdf:2:Open at nine"])
  }, 60_000)

  it("are read only by name or glob where there are many", async () => {
    const files = Object.fromEntries(Array.from({ length: 22 }, (_, n) => [`${n}.pdf`, pdf(`Figure ${n}`)]))
    expect((await project(files).ask({ context: ["*.pdf"] })).receipt?.sent.count).toBe(22)
    const { receipt } = await project(files).ask({ context: [".", "7.pdf"] })
    expect(receipt?.sent.paths).toEqual(["7.pdf"])
    expect(receipt?.withheld).toMatchObject([{ reason: expect.stringContaining("only by name"), count: 21 }])
  }, 60_000)
})

describe("notebooks", () => {
  const plot = "iVBORw0KGgo".repeat(20_000)
  const code = (source: unknown, ...outputs: ReadonlyArray<object>) => ({
    cell_type: "code",
    execution_count: 4,
    source,
    outputs
  })
  const notebook = (...cells: ReadonlyArray<object>) => JSON.stringify({ nbformat: 4, cells }, null, 1)

  it("go as cells, with what they printed and without images", async () => {
    const { ask, prompt } = project({
      "a.ipynb": `\ufeff${notebook(
        {
          cell_type: "markdown",
          source: `# Fit\n![](data:image/png;base64,${plot})`,
          attachments: { a: { "image/png": plot } }
        },
        code(
          ["plot(x)\n", "1 / 0"],
          { output_type: "stream", text: ["10%\r50%\r100%\n"] },
          { output_type: "display_data", data: { "image/png": plot, "text/plain": ["<Figure>"] } },
          {
            output_type: "error",
            ename: "ZeroDivisionError",
            traceback: ["\u001b[31mZeroDivisionError\u001b[0m", "line 2"]
          }
        )
      )}`
    })
    await ask({ context: ["a.ipynb"] })
    expect(unframed(prompt()).map((line) => line.replace(/^a.ipynb:\d+:/, ""))).toEqual([
      ...["# %% Cell 1: markdown", "# Fit", "![](data:image/png;base64,[left out])", ""],
      ...["# %% Cell 2: code, In [4]", "plot(x)", "1 / 0", "# Output:", "100%", "<Figure>", "[image/png left out]"],
      ...["ZeroDivisionError", "line 2"]
    ])
  })

  it("go as cells when Python wrote NaN or Infinity into them", async () => {
    const data = { "text/plain": "loss: NaN", "application/json": [101, 102] }
    const text = notebook(code("x = NaN", { data })).replace("101", "NaN").replace("102", "-Infinity")
    const { ask, prompt } = project({ "a.ipynb": text })
    await ask({ context: ["a.ipynb"] })
    expect(prompt()).toContain("2|x = NaN\n3|# Output:\n4|loss: NaN")
  })

  it("keep both ends of a long output, stay under the guards, and go as text when damaged", async () => {
    const { ask, prompt } = project({
      "long.ipynb": notebook(code("train()", { text: `first\n${"epoch\n".repeat(9_000)}last` })),
      "key.ipynb": notebook(code("print(key)", { text: token })),
      "conflict.ipynb": `<<<<<<< HEAD\n"image/png": "${plot}"`
    })
    const answer = await ask({ context: ["."] })
    expect(prompt()).toMatch(
      /1\|<<<<<<< HEAD\n2\|"image\/png": "\[left out\]".*\|first.*\[50,0\d\d characters left out\].*\|last/s
    )
    expect(withheld(answer)).toEqual({ "secret: holds an access token": ["key.ipynb"] })
  })
})

describe("a 20 MB log", () => {
  const padding = `${"INFO all is well ".padEnd(99, ".")}\n`.repeat(100_000)
  const log = `${padding}ERROR disk full\n${padding}stopped\n`

  it("can be searched, and read from its end", async () => {
    const { answer, results } = await lookUp(
      { "app.log": log },
      [
        ["search_files", { query: "ERROR|FATAL", regex: true }],
        ["read_file", { path: "app.log", tail: 5_000 }]
      ],
      { context: ["app.log"] }
    )
    expect(answer.receipt?.searchable.paths).toEqual(["app.log"])
    expect(unframed(results[0])).toEqual(["app.log:100001:ERROR disk full"])
    expect(results[1]).toMatch(/200002\|stopped\n.*\nThe file has 200,002 lines\. Only the last \d+ lines fit\.$/)
  }, 60_000)

  it("is sent by lines, and never as a priority file", async () => {
    const { ask, prompt, refusal } = project({ "app.log": log })
    expect(await refusal({ priority_context: ["app.log"] })).toContain("can only be searched, or sent by lines")
    await ask({ priority_context: ["app.log:100001"] })
    expect(unframed(prompt())).toEqual(["app.log:100001:ERROR disk full"])
  }, 60_000)

  it("stays searchable when it was small enough to send in an earlier turn", async () => {
    const { ask, root } = project({ "app.log": "started\n" })
    await ask({ context: ["app.log"] })
    write(root, { "app.log": log })
    expect((await ask({})).receipt).toMatchObject({ searchable: { paths: ["app.log"] }, withheld: [] })
  }, 60_000)

  it("is withheld if it holds a secret", async () => {
    const files = { "logs/app.log": `${log}${token}`, "logs/b.log": "" }
    const { answer, refusal, results } = await lookUp(files, [["search_files", { query: "ghp_" }]], {
      context: ["logs"]
    })
    expect(results[0]).toMatch(/^No file holds a match.*Not searched, because withheld: 1 file/s)
    expect([answer.receipt?.searchable.count, withheld(answer)]).toEqual([
      0,
      { "secret: holds an access token": ["logs/app.log"] }
    ])
    expect(await refusal({ context: ["logs/app.log"] })).toContain("holds an access token")
  }, 60_000)
})

describe("an image in context", () => {
  const files = { "shots/a.png": png, "shots/b.PNG": png, "shots/c.md": "", "customer/d.png": png }
  const access = { restrict: [{ paths: ["customer"], only: [] }] }

  it.each([
    [{ context: ["shots/a.png"], images: ["shots/a.png"] }, ["a.png"]],
    [{ context: ["shots", "shots/b.PNG"] }, ["b.PNG"]],
    [{ priority_context: ["shots/a.png"] }, ["a.png"]],
    [{ context: ["**/*.png"] }, ["a.png"]],
    [{ context: ["shots"] }, []]
  ])("%j goes as an image, once", async (given, names) => {
    const { ask, requests, root } = project(files, { access })
    const { receipt } = await ask(given)
    await ask({})
    const parts = requests.at(-1)?.messages.flatMap((message) => (message.role === "user" ? message.parts : []))
    expect(parts?.flatMap((part) => (part.type === "image" ? part.path : []))).toEqual(
      names.map((name) => `${root}/shots/${name}`)
    )
    for (const name of names) expect(receipt?.withheld.flatMap(({ paths }) => paths)).not.toContain(`shots/${name}`)
  })

  it("is withheld from a model that takes none, and fails the call as a priority file", async () => {
    const { ask, refusal } = project(files, { can: { supportsImages: false } })
    expect(withheld(await ask({ context: ["shots/a.png", "shots/c.md"] }))).toEqual({
      "an image, and this model takes none": ["shots/a.png"]
    })
    expect(await refusal({ priority_context: ["shots/a.png"], context: ["shots/c.md"] })).toContain("takes none")
  })
})

it("names each file that was not clean UTF-8, also in a later turn", async () => {
  const comment = "// 競合状態を防ぐためにロックを取得する"
  const { ask, prompt } = project({
    "clean.ts": `\ufeff${comment}`,
    "stray.ts": Buffer.concat([Buffer.from(comment), Buffer.of(0xff)]),
    "sjis.ts": encode(comment, "shift_jis"),
    "latin.ts": Buffer.from("// café", "latin1")
  })
  const notes = [
    { note: "not UTF-8, so read as cp932", paths: ["sjis.ts"] },
    { note: "not UTF-8, so read as windows-1252", paths: ["latin.ts"] },
    { note: "not clean UTF-8, so invalid bytes were replaced", paths: ["stray.ts"] }
  ]
  expect((await ask({ context: ["."] })).receipt?.notes).toMatchObject(notes)
  expect(unframed(prompt())).toEqual([
    `clean.ts:1:${comment}`,
    "latin.ts:1:// café",
    `sjis.ts:1:${comment}`,
    `stray.ts:1:${comment}\ufffd`
  ])
  expect((await ask({})).receipt?.notes).toMatchObject(notes)
})
