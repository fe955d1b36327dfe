/** Both official SDK clients behind one interface: 1.32 on the handshake, and 2.6 pinned to revision 2026-07-28. */
import * as V2 from "@modelcontextprotocol/client"
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio"
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js"
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js"
import * as V1 from "@modelcontextprotocol/sdk/types.js"
import { z } from "zod"
import { serve } from "./process.js"
import { type Env, type Program, type Sandbox, signalbox } from "./sandbox.js"

export type Era = "handshake" | "2026-07-28"
export type Transport = "stdio" | "http"

export const eras: ReadonlyArray<Era> = ["handshake", "2026-07-28"]

/** Every client over every transport, for `describe.each`. */
export const pairings = eras.flatMap((era) => (["stdio", "http"] as const).map((transport) => ({ era, transport })))

type Fields = Record<string, unknown>

export interface CallOptions {
  readonly signal?: AbortSignal
  readonly onprogress?: (progress: V1.Progress) => void
}

export interface ToolResult extends Fields {
  readonly content: ReadonlyArray<Fields>
  readonly structuredContent?: unknown
  readonly isError?: boolean | undefined
}

export interface TestClient {
  /** The SDK's own client, for anything else. */
  readonly sdk: ClientV1 | V2.Client
  /** The notifications received so far, other than progress. */
  readonly notifications: ReadonlyArray<{ readonly method: string; readonly params?: Fields | undefined }>
  /** What a server on stdio has logged so far. */
  stderr(): string
  listTools(): Promise<ReadonlyArray<V1.Tool>>
  callTool(name: string, args?: Fields, options?: CallOptions): Promise<ToolResult>
  request(method: string, params?: Fields, options?: CallOptions): Promise<Fields>
  close(): Promise<void>
}

export interface ClientOptions {
  readonly era?: Era
  /** What the client calls itself. */
  readonly name?: string
  /** For a server on stdio. */
  readonly env?: Env
  /** For a server on HTTP. */
  readonly headers?: Env
  /** Each answer given here also declares its capability. */
  readonly elicit?: (params: Fields) => V1.ElicitResult | Promise<V1.ElicitResult>
  readonly sample?: (params: Fields) => V1.CreateMessageResult | Promise<V1.CreateMessageResult>
  readonly roots?: Array<V1.Root>
}

/** The text blocks of a tool's result. */
export const textOf = (result: ToolResult): string =>
  result.content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n")

const infoOf = ({ name = "signalbox-tests" }: ClientOptions) => ({ name, version: "1.0.0" })
const anyResult = z.looseObject({})

const capabilitiesOf = ({ elicit, roots, sample }: ClientOptions) => ({
  ...(elicit && { elicitation: { form: {}, url: {} } }),
  ...(sample && { sampling: {} }),
  ...(roots && { roots: {} })
})

const handshakeClient = (options: ClientOptions): ClientV1 => {
  const { elicit, roots, sample } = options
  const client = new ClientV1(infoOf(options), { capabilities: capabilitiesOf(options) })
  if (elicit) client.setRequestHandler(V1.ElicitRequestSchema, ({ params }) => elicit(params))
  if (sample) client.setRequestHandler(V1.CreateMessageRequestSchema, ({ params }) => sample(params))
  if (roots) client.setRequestHandler(V1.ListRootsRequestSchema, () => ({ roots }))
  return client
}

const modernClient = (options: ClientOptions): V2.Client => {
  const { elicit, roots, sample } = options
  const versionNegotiation = { mode: { pin: "2026-07-28" } } as const
  const client = new V2.Client(infoOf(options), { capabilities: capabilitiesOf(options), versionNegotiation })
  if (elicit) client.setRequestHandler("elicitation/create", ({ params }) => elicit(params))
  if (sample) client.setRequestHandler("sampling/createMessage", ({ params }) => sample(params))
  if (roots) client.setRequestHandler("roots/list", () => ({ roots }))
  return client
}

const transportFor = (box: Sandbox, server: string | Program, options: ClientOptions) => {
  const modern = options.era === "2026-07-28"
  if (typeof server === "string") {
    const Http = modern ? V2.StreamableHTTPClientTransport : HttpV1
    return new Http(new URL(server), { requestInit: { headers: options.headers ?? {} } })
  }
  const Stdio = modern ? StdioV2 : StdioV1
  return new Stdio({ ...server, cwd: box.cwd, env: { ...box.env, ...options.env }, stderr: "pipe" })
}

/** Connects to a URL, or starts a program and speaks to it over stdio. The default era is the handshake. */
export const connect = async (
  box: Sandbox,
  server: string | Program,
  options: ClientOptions = {}
): Promise<TestClient> => {
  const sdk = options.era === "2026-07-28" ? modernClient(options) : handshakeClient(options)
  const transport = transportFor(box, server, options)
  const notifications: Array<TestClient["notifications"][number]> = []
  let stderr = ""
  if ("stderr" in transport) {
    transport.stderr?.on("data", (chunk) => {
      stderr += chunk
    })
  }
  sdk.fallbackNotificationHandler = async (notification: (typeof notifications)[number]) => {
    notifications.push(notification)
  }
  box.defer(() => sdk.close())
  // Each client is given its own SDK's transport, which the union of types cannot say.
  await sdk.connect(transport as never).catch((cause) => {
    throw new Error(`Could not connect: ${cause}\n${stderr}`, { cause })
  })
  return {
    sdk,
    notifications,
    stderr: () => stderr,
    listTools: async () =>
      (await (sdk instanceof ClientV1 ? sdk.listTools() : sdk.listTools({}, { cacheMode: "refresh" })))
        .tools as Array<V1.Tool>,
    callTool: (name, args = {}, call) =>
      (sdk instanceof ClientV1
        ? sdk.callTool({ name, arguments: args }, undefined, call)
        : sdk.callTool({ name, arguments: args }, call)) as Promise<ToolResult>,
    request: (method, params = {}, call) =>
      sdk instanceof ClientV1
        ? sdk.request({ method, params }, anyResult, call)
        : sdk.request({ method, params }, anyResult, call),
    close: () => sdk.close()
  }
}

/** Starts `signalbox serve ARGS` on the transport, and connects. */
export const connectToSignalbox = async (
  box: Sandbox,
  options: ClientOptions & { readonly transport?: Transport; readonly args?: ReadonlyArray<string> } = {}
): Promise<TestClient> => {
  const args = options.args ?? []
  if (options.transport !== "http") return connect(box, signalbox("serve", ...args), options)
  const server = await serve(box, args, options.env)
  return { ...(await connect(box, server.url, options)), stderr: server.stderr }
}
