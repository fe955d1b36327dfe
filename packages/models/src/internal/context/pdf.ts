/** Takes the text out of PDFs with PDF.js, in a thread that can be ended: a small PDF can cost any time or memory. */
import { Worker } from "node:worker_threads"
import * as Effect from "effect/Effect"
import { hasPdfName } from "./content.js"
import * as Disk from "./disk.js"
import type { Guard } from "./guard.js"
import { limits } from "./limits.js"

type Reply = { readonly pages: ReadonlyArray<string> } | { readonly error: string }

/** A string, so that it runs alike from the sources, the library and the bundled command. */
const SCRIPT = `
  const { parentPort, workerData } = process.getBuiltinModule("node:worker_threads")
  const load = process.getBuiltinModule("node:module").createRequire(workerData)
  parentPort.on("message", async (bytes) => {
    try {
      const { extractText, getDocumentProxy } = load("unpdf")
      const document = await getDocumentProxy(bytes, { isEvalSupported: false, verbosity: 0 })
      const { text } = await extractText(document)
      await document.destroy()
      parentPort.postMessage({ pages: text })
    } catch (error) {
      parentPort.postMessage({ error: error?.code === "MODULE_NOT_FOUND" ? error.code : String(error?.name) })
    }
  })`

const REASONS: Readonly<Record<string, string>> = {
  PasswordException: "a PDF with a password",
  MODULE_NOT_FOUND: "a PDF, and the package unpdf is not installed"
}

const startWorker = Effect.acquireRelease(
  Effect.sync(() => {
    // Its output is not passed on, because ours may be carrying MCP. An error ends it, which `reply` hears of.
    const options = { eval: true, execArgv: [], stdout: true, stderr: true, workerData: import.meta.url }
    return new Worker(SCRIPT, options).on("error", () => {})
  }),
  (worker) => Effect.promise(() => worker.terminate())
)

const TOO_COSTLY: Disk.Withheld = {
  withheld: "a PDF that could not be read within the limits of time and memory",
  passing: true
}

const reply = (worker: Worker, bytes: Buffer): Effect.Effect<Reply, Disk.Withheld> =>
  Effect.async((resume) => {
    const onExit = () => resume(Effect.fail(TOO_COSTLY))
    worker.once("exit", onExit).once("message", (message: Reply) => {
      worker.off("exit", onExit)
      resume(Effect.succeed(message))
    })
    worker.postMessage(new Uint8Array(bytes))
  })

/** Fails once the process has grown too much. A thread's own limits do not count the buffers that it inflates. */
const watchMemory: Effect.Effect<never, Disk.Withheld> = Effect.gen(function* () {
  const ceiling = process.memoryUsage.rss() + limits.pdfMemoryBytes
  while (process.memoryUsage.rss() < ceiling) yield* Effect.sleep("50 millis")
  return yield* Effect.fail(TOO_COSTLY)
})

const ask = (worker: Worker, bytes: Buffer): Effect.Effect<Reply, Disk.Withheld> =>
  Effect.raceFirst(reply(worker, bytes), watchMemory).pipe(
    Effect.timeoutFail({ duration: `${limits.pdfSeconds} seconds`, onTimeout: () => TOO_COSTLY })
  )

const textOf = (reply: Reply): string | Disk.Withheld => {
  if ("error" in reply) return { withheld: REASONS[reply.error] ?? "a damaged PDF", passing: true }
  const pages = reply.pages.map((page) => page.replaceAll("\0", "").trim())
  if (pages.every((page) => page === "")) return { withheld: "a PDF without text, such as a scan" }
  const text = pages.map((page, index) => `[Page ${index + 1}${page === "" ? " has no text" : ""}]\n${page}\n`).join("")
  return text.length > limits.fileBytes ? Disk.tooLarge(limits.fileBytes) : text
}

/** Reads from the front of the queue until it is empty, or a PDF has cost the thread. */
const readWithOneWorker = Effect.fnUntraced(function* (guard: Guard, queue: Array<string>) {
  const worker = yield* startWorker
  for (let path = queue.shift(); path !== undefined; path = queue.shift()) {
    const bytes = Disk.read(path, limits.largeFileBytes)
    guard.pdfs.set(path, Disk.isWithheld(bytes) ? bytes : textOf(yield* ask(worker, bytes)))
  }
}, Effect.scoped)

/** What only has the name, such as a pointer of Git LFS, is read like any other file. */
const isPdf = (path: string): boolean => {
  const start = hasPdfName(path) && Disk.realPath(path) === path ? Disk.readStart(path, 1024) : undefined
  return start !== undefined && !Disk.isWithheld(start) && start.includes("%PDF-")
}

/** Fills `guard.pdfs` for the PDFs among the paths, which must have passed the guard. */
export const extract = Effect.fnUntraced(function* (guard: Guard, paths: Iterable<string>): Effect.fn.Return<void> {
  const queue = [...paths].filter((path) => !guard.pdfs.has(path) && !guard.pinned.has(path) && isPdf(path))
  for (const path of queue) guard.pdfs.set(path, TOO_COSTLY)
  const readAll = Effect.gen(function* () {
    while (queue.length > 0) yield* Effect.ignore(readWithOneWorker(guard, queue))
  })
  if (queue.length > 0) yield* Effect.timeoutOption(readAll, `${limits.totalPdfSeconds} seconds`)
})
