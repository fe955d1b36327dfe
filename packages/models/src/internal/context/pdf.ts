/** Takes the text out of PDFs with PDF.js, in a thread that can be ended: a small PDF can cost any time or memory. */
import { createRequire } from "node:module"
import { Worker } from "node:worker_threads"
import * as Effect from "effect/Effect"
import { hasPdfName } from "./content.js"
import * as Disk from "./disk.js"
import type { File } from "./expand.js"
import type { Guard } from "./guard.js"
import { limits } from "./limits.js"

type Reply = { readonly pages: ReadonlyArray<string> } | { readonly error: string }

/** A string, so that it runs alike from the sources, the library and the bundled command. */
const SCRIPT = `
  const { parentPort, workerData } = process.getBuiltinModule("node:worker_threads")
  const { extractText, getDocumentProxy } = process.getBuiltinModule("node:module").createRequire(workerData)(workerData)
  parentPort.on("message", async (bytes) => {
    try {
      const document = await getDocumentProxy(bytes, { isEvalSupported: false, verbosity: 0 })
      const { text } = await extractText(document)
      await document.destroy()
      parentPort.postMessage({ pages: text })
    } catch (error) {
      parentPort.postMessage({ error: String(error?.name) })
    }
  })`

const startWorker = Effect.acquireRelease(
  Effect.sync(() => {
    const workerData = createRequire(import.meta.url).resolve("unpdf")
    // Its output is not passed on, because ours may be carrying MCP.
    const options = { eval: true, execArgv: [], stdout: true, stderr: true, workerData }
    return new Worker(SCRIPT, { ...options, resourceLimits: { maxOldGenerationSizeMb: 512 } }).on("error", () => {})
  }),
  (worker) => Effect.promise(() => worker.terminate())
)

const TOO_COSTLY: Disk.Withheld = { withheld: "a PDF that takes too much time or memory to read", passing: true }

const ask = (worker: Worker, bytes: Buffer): Effect.Effect<Reply, Disk.Withheld> =>
  Effect.async<Reply, Disk.Withheld>((resume) => {
    const onExit = () => resume(Effect.fail(TOO_COSTLY))
    worker.once("exit", onExit).once("message", (reply: Reply) => {
      worker.off("exit", onExit)
      resume(Effect.succeed(reply))
    })
    worker.postMessage(new Uint8Array(bytes))
  }).pipe(Effect.timeoutFail({ duration: `${limits.pdfSeconds} seconds`, onTimeout: () => TOO_COSTLY }))

const textOf = (reply: Reply): string | Disk.Withheld => {
  if ("error" in reply) {
    return { withheld: reply.error === "PasswordException" ? "a PDF with a password" : "a damaged PDF" }
  }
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
    // What only has the name, such as a pointer of Git LFS, is read like any other file.
    if (Disk.isWithheld(bytes) || !bytes.subarray(0, 1024).includes("%PDF-")) continue
    guard.pdfs.set(path, TOO_COSTLY)
    guard.pdfs.set(path, textOf(yield* ask(worker, bytes)))
  }
}, Effect.scoped)

/** Fills `guard.pdfs`. A tree with many PDFs holds them as figures or test data, so there only named ones are read. */
export const extract = Effect.fnUntraced(function* (guard: Guard, files: Iterable<File>): Effect.fn.Return<void> {
  const pdfs = [...files].filter(({ path }) => hasPdfName(path))
  const areMany = pdfs.filter(({ named }) => !named).length > limits.unnamedPdfs
  const skipped = { withheld: `one of more than ${limits.unnamedPdfs} PDFs, read only if named`, passing: true }
  const queue: Array<string> = []
  for (const { named, path } of pdfs) {
    if (named || !areMany) queue.push(path)
    else guard.pdfs.set(path, skipped)
  }
  while (queue.length > 0) yield* Effect.ignore(readWithOneWorker(guard, queue))
})
