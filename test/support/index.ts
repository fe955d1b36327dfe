/**
 * The harness for end-to-end tests:
 *
 *     const box = sandbox({ config: { rules: [] } })
 *     afterAll(box.close)
 *     const client = await connectToSignalbox(box, { era: "2026-07-28", transport: "http" })
 *     const { code, stdout } = await run(box, ["pauses", "list", "--json"])
 */
export * from "./clients.js"
export * from "./conformance.js"
export * from "./process.js"
export * from "./providers.js"
export * from "./sandbox.js"
