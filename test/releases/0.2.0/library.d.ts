// Written by `npm run promises -- --record`, and never changed. It differs from the published types in two ways:
// methods are written as properties, whose parameters the compiler checks strictly, and a Tag's service is kept
// apart from its identity, so that a Layer's type matches that of any build whose Tags have the same keys.

declare module "released:dist/lib/auth/src/Options" {
import * as Schema from "effect/Schema";
const OAuth: Schema.Struct<{
  issuer: Schema.propertySignature<Schema.filter<typeof Schema.String>>;
  resource: Schema.propertySignature<Schema.filter<typeof Schema.String>>;
  audience: Schema.optional<typeof Schema.NonEmptyString>;
  jwksUri: Schema.optional<Schema.filter<typeof Schema.String>>;
  scopes: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
  principalClaim: Schema.optional<typeof Schema.NonEmptyString>;
  groupsClaim: Schema.optional<typeof Schema.NonEmptyString>;
}>;
export type OAuth = typeof OAuth.Type;
export const Auth: Schema.filter<Schema.Struct<{
  tokens: Schema.optional<typeof Schema.Boolean>;
  oauth: Schema.optional<Schema.Struct<{
    issuer: Schema.propertySignature<Schema.filter<typeof Schema.String>>;
    resource: Schema.propertySignature<Schema.filter<typeof Schema.String>>;
    audience: Schema.optional<typeof Schema.NonEmptyString>;
    jwksUri: Schema.optional<Schema.filter<typeof Schema.String>>;
    scopes: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
    principalClaim: Schema.optional<typeof Schema.NonEmptyString>;
    groupsClaim: Schema.optional<typeof Schema.NonEmptyString>;
  }>>;
  roles: Schema.optional<Schema.Struct<{
    viewer: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
    approver: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
    admin: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
  }>>;
}>>;
export type Auth = typeof Auth.Type;
export {};
}

declare module "released:dist/lib/auth/src/SignIn" {
const InvalidOptions_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "InvalidAuthOptions";
} & Readonly<A>;
export class InvalidOptions extends InvalidOptions_base<{
  readonly message: string;
}> {
}
export {};
}

declare module "released:dist/lib/core/src/ClientError" {
import * as Schema from "effect/Schema";
const ClientError_base: Schema.TaggedErrorClass<ClientError, "ClientError", {
  readonly _tag: Schema.tag<"ClientError">;
} & {
  reason: Schema.Literal<["Unreachable", "Lost", "TimedOut", "Unauthorized", "SessionExpired", "Refused", "Invalid"]>;
  message: typeof Schema.String;
  status: Schema.optional<typeof Schema.Number>;
}>;
export class ClientError extends ClientError_base {
}
export {};
}

declare module "released:dist/lib/core/src/StoreError" {
import * as Schema from "effect/Schema";
const StoreError_base: Schema.TaggedErrorClass<StoreError, "StoreError", {
  readonly _tag: Schema.tag<"StoreError">;
} & {
  message: typeof Schema.String;
  reason: Schema.optional<Schema.Literal<["Full", "ReadOnly", "Corrupt", "NewerVersion", "NativeBuild", "Unreachable", "Denied", "Busy", "Failed"]>>;
}>;
export class StoreError extends StoreError_base {
}
export {};
}

declare module "released:dist/lib/core/src/TapeVerifier" {
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import type * as Client from "released:signalbox/core/Client";
import type { Line } from "released:dist/lib/core/src/internal/tape/decode";
import { type Difference } from "released:dist/lib/core/src/internal/tape/difference";
import * as Redaction from "released:signalbox/core/Redaction";
import type { Entry } from "released:signalbox/core/TapeRecorder";
export interface VerifyOptions {
  readonly ignore?: ReadonlyArray<string> | undefined;
  readonly normalise?: ((text: string) => string) | undefined;
  readonly where?: ((entry: Entry) => boolean) | undefined;
  readonly writes?: boolean | undefined;
  readonly root?: string | undefined;
  readonly redaction?: Redaction.Redaction | undefined;
}
export interface Finding {
  readonly status: "same" | "differs" | "skipped";
  readonly entry: Entry;
  readonly reason?: "DidNotRun" | "NeedsApproval" | "Redacted" | "NotReadOnly" | undefined;
  readonly differences: ReadonlyArray<Difference>;
  readonly details: ReadonlyArray<string>;
}
type Sender = Pick<Client.Service, "send" | "listTools">;
export interface Report {
  readonly passed: boolean;
  readonly same: ReadonlyArray<Finding>;
  readonly differs: ReadonlyArray<Finding>;
  readonly skipped: ReadonlyArray<Finding>;
}
export const verify: <E, R>(tape: Stream.Stream<Line, E, R>, client: Sender, options?: VerifyOptions) => Effect.Effect<Report, E | Client.Failure, R>;
export {};
}

declare module "released:dist/lib/core/src/internal/client/helpers" {
import * as Mcp from "released:signalbox/protocol/Mcp";
import { type JsonObject } from "released:dist/lib/shared/src/Json";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { CallOptions } from "released:dist/lib/core/src/internal/client/types";
import type { Failure } from "released:dist/lib/core/src/internal/client/types";
const ToolFailed_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "ToolFailed";
} & Readonly<A>;
export class ToolFailed extends ToolFailed_base<{
  readonly message: string;
  readonly result: Mcp.CallToolResult;
}> {
}
export interface Helpers {
  request: { <A, I, R>(request: Mcp.Request, schema: Schema.Schema<A, I, R>, options?: CallOptions): Effect.Effect<A, Failure, R> };
  readonly listTools: Effect.Effect<ReadonlyArray<Mcp.Tool>, Failure>;
  readonly listPrompts: Effect.Effect<ReadonlyArray<Mcp.Prompt>, Failure>;
  readonly listResources: Effect.Effect<ReadonlyArray<Mcp.Resource>, Failure>;
  readonly listResourceTemplates: Effect.Effect<ReadonlyArray<Mcp.ResourceTemplate>, Failure>;
  callTool: { (name: string, args?: JsonObject, options?: CallOptions): Effect.Effect<Mcp.CallToolResult, Failure> };
  callToolAs: { <A, I, R>(schema: Schema.Schema<A, I, R>, name: string, args?: JsonObject, options?: CallOptions): Effect.Effect<A, Failure | ToolFailed, R> };
  getPrompt: { (name: string, args?: Readonly<Record<string, string>>, options?: CallOptions): Effect.Effect<Mcp.GetPromptResult, Failure> };
  readResource: { (uri: string, options?: CallOptions): Effect.Effect<Mcp.ReadResourceResult, Failure> };
  complete: { (params: Mcp.CompleteParams, options?: CallOptions): Effect.Effect<Mcp.CompleteResult, Failure> };
}
export {};
}

declare module "released:dist/lib/core/src/internal/client/intercepted" {
import type { EventTracker } from "released:signalbox/core/EventTracker";
import { InterceptorChain } from "released:signalbox/core/InterceptorChain";
import type { PauseController } from "released:signalbox/core/PauseController";
import { SessionManager } from "released:signalbox/core/SessionManager";
export type Requirements = InterceptorChain | PauseController | SessionManager | EventTracker;
export {};
}

declare module "released:dist/lib/core/src/internal/client/typed" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import * as Effect from "effect/Effect";
import type * as Tool from "released:signalbox/core/Tool";
import { type Helpers } from "released:dist/lib/core/src/internal/client/helpers";
import { ToolFailed } from "released:dist/lib/core/src/internal/client/helpers";
import type { CallOptions } from "released:dist/lib/core/src/internal/client/types";
import type { Failure } from "released:dist/lib/core/src/internal/client/types";
type Value<Output> = [Output, Tool.Reply] extends [Tool.Reply, Output] ? Mcp.CallToolResult : Output;
type Method<Args, Output, Declared> = (...call: Record<never, never> extends Args ? [args?: Args, options?: CallOptions] : [args: Args, options?: CallOptions]) => Effect.Effect<Value<Output>, Declared | ToolFailed | Failure>;
export type Typed<Tools> = {
  readonly [Key in keyof Tools]: Tools[Key] extends Tool.Typed<unknown, infer Args, infer Output, infer Declared> ? Method<Args, Output, Declared> : never;
};
export const typed: <Tools extends Readonly<Record<string, Tool.Tool<unknown>>>>(client: Pick<Helpers, "callTool">, tools: Tools) => Typed<Tools>;
export {};
}

declare module "released:dist/lib/core/src/internal/client/types" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import type { McpError } from "released:signalbox/protocol/McpError";
import type { Revision } from "released:signalbox/protocol/Revision";
import type { JsonObject } from "released:dist/lib/shared/src/Json";
import type { TimeSpan } from "released:dist/lib/shared/src/TimeSpan";
import type * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Transport } from "released:signalbox/core/Call";
import type { ClientError } from "released:dist/lib/core/src/ClientError";
import type { Description } from "released:signalbox/core/Handler";
export type Failure = McpError | ClientError;
export type Ask = (question: Mcp.Request) => Effect.Effect<Mcp.Result, McpError>;
export type Hear = (notification: Mcp.Notification) => Effect.Effect<void>;
export interface Log extends JsonObject {
  readonly level: Mcp.LogLevel;
  readonly logger?: string | undefined;
  readonly data: unknown;
}
export interface Options {
  readonly name?: string | undefined;
  readonly clientInfo?: Mcp.Implementation | undefined;
  readonly capabilities?: Mcp.ClientCapabilities | undefined;
  readonly revision?: Revision | "handshake" | "auto" | undefined;
  readonly timeout?: TimeSpan | undefined;
  readonly connectTimeout?: TimeSpan | undefined;
  readonly logLevel?: Mcp.LogLevel | undefined;
  readonly onElicit?: ((params: JsonObject) => Effect.Effect<Mcp.ElicitResult, McpError>) | undefined;
  readonly onSample?: ((params: JsonObject) => Effect.Effect<Mcp.CreateMessageResult, McpError>) | undefined;
  readonly roots?: Effect.Effect<Mcp.ListRootsResult["roots"], McpError> | undefined;
  readonly onRequest?: Ask | undefined;
  readonly onLog?: ((log: Log) => Effect.Effect<void>) | undefined;
  readonly onNotification?: Hear | undefined;
}
export interface CallOptions {
  readonly timeout?: TimeSpan | undefined;
  readonly onProgress?: ((update: Mcp.Progress) => Effect.Effect<void>) | undefined;
  readonly logLevel?: Mcp.LogLevel | undefined;
  readonly onLog?: ((log: Log) => Effect.Effect<void>) | undefined;
  readonly onNotification?: Hear | undefined;
  readonly onRequest?: Ask | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly capabilities?: Mcp.ClientCapabilities | undefined;
  readonly clientInfo?: Mcp.Implementation | undefined;
  readonly keepErrors?: boolean | undefined;
}
export interface Core {
  readonly transport: Transport;
  readonly revision: Revision;
  readonly server: Description;
  send: { (request: Mcp.Request, options?: CallOptions): Effect.Effect<Mcp.Result, Failure> };
  notify: { (notification: Mcp.Notification): Effect.Effect<void> };
  listen: { (filter: Mcp.SubscriptionFilter, deliver: Hear): Effect.Effect<void, Failure, Scope.Scope> };
  setLogLevel: { (level: Mcp.LogLevel): Effect.Effect<void, Failure> };
  readonly closed: Effect.Effect<ClientError>;
}
export {};
}

declare module "released:dist/lib/core/src/internal/http/guard" {
export interface GuardOptions {
  readonly allowedHosts?: ReadonlyArray<string> | undefined;
  readonly allowedOrigins?: ReadonlyArray<string> | undefined;
}
export {};
}

declare module "released:dist/lib/core/src/internal/pauses/controller" {
import * as Context from "effect/Context";
const MaxWaiting_base: Context.ReferenceClass<MaxWaiting, "signalbox/PauseController/MaxWaiting", any>;
export class MaxWaiting extends MaxWaiting_base { static readonly Service: number }
export {};
}

declare module "released:dist/lib/core/src/internal/pauses/errors" {
import * as Schema from "effect/Schema";
const NotWaiting_base: Schema.TaggedErrorClass<NotWaiting, "NotWaiting", {
  readonly _tag: Schema.tag<"NotWaiting">;
} & {
  reason: Schema.Literal<["Unknown", "Decided", "Cancelled", "Expired", "Lost"]>;
  message: typeof Schema.String;
}>;
export class NotWaiting extends NotWaiting_base {
}
const InvalidDecision_base: Schema.TaggedErrorClass<InvalidDecision, "InvalidDecision", {
  readonly _tag: Schema.tag<"InvalidDecision">;
} & {
  message: typeof Schema.String;
}>;
export class InvalidDecision extends InvalidDecision_base {
}
const CannotPause_base: Schema.TaggedErrorClass<CannotPause, "CannotPause", {
  readonly _tag: Schema.tag<"CannotPause">;
} & {
  message: typeof Schema.String;
}>;
export class CannotPause extends CannotPause_base {
}
export {};
}

declare module "released:dist/lib/core/src/internal/rules/errors" {
const InvalidCondition_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "InvalidCondition";
} & Readonly<A>;
export class InvalidCondition extends InvalidCondition_base<{
  readonly message: string;
  readonly offset: number;
}> {
}
const ConditionFailed_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "ConditionFailed";
} & Readonly<A>;
export class ConditionFailed extends ConditionFailed_base<{
  readonly message: string;
}> {
}
const InvalidRule_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "InvalidRule";
} & Readonly<A>;
export class InvalidRule extends InvalidRule_base<{
  readonly index: number;
  readonly field: string;
  readonly message: string;
}> {
}
export {};
}

declare module "released:dist/lib/core/src/internal/server/limits" {
import * as TimeSpan from "released:dist/lib/shared/src/TimeSpan";
import { type Limits } from "released:signalbox/core/Limits";
export type LimitOptions = {
  readonly [Name in keyof Limits]?: (Limits[Name] extends number ? number : TimeSpan.TimeSpan) | undefined;
};
export {};
}

declare module "released:dist/lib/core/src/internal/tape/decode" {
import type { Entry } from "released:signalbox/core/TapeRecorder";
const TapeError_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "TapeError";
} & Readonly<A>;
export class TapeError extends TapeError_base<{
  readonly message: string;
}> {
}
export type Line = {
  readonly _tag: "Header";
  readonly root: string | undefined;
} | {
  readonly _tag: "Entry";
  readonly entry: Entry;
} | {
  readonly _tag: "Gap";
  readonly lost: number;
} | {
  readonly _tag: "Torn";
  readonly line: number;
};
export {};
}

declare module "released:dist/lib/core/src/internal/tape/difference" {
export type Path = ReadonlyArray<string>;
export interface Difference {
  readonly path: Path;
  readonly recorded: unknown;
  readonly actual: unknown;
}
export {};
}

declare module "released:dist/lib/core/src/internal/tape/encode" {
export const version = 1;
export interface Options {
  readonly root?: string | undefined;
  readonly stable?: boolean | undefined;
}
export {};
}

declare module "released:dist/lib/core/src/internal/toolbox/Registry" {
import type { Prompt } from "released:signalbox/core/Prompt";
import type { Resource } from "released:signalbox/core/Resource";
import type { Template } from "released:signalbox/core/Resource";
import type { Tool } from "released:signalbox/core/Tool";
export interface Contents<R> {
  readonly tools?: ReadonlyArray<Tool<R>> | undefined;
  readonly prompts?: ReadonlyArray<Prompt<R>> | undefined;
  readonly resources?: ReadonlyArray<Resource<R>> | undefined;
  readonly resourceTemplates?: ReadonlyArray<Template<R>> | undefined;
}
export {};
}

declare module "released:dist/lib/gateway/src/Health" {
export interface Health {
  readonly name: string;
  readonly state: "idle" | "starting" | "ready" | "failed";
  readonly transport?: string | undefined;
  readonly revision?: string | undefined;
  readonly instances: number;
  readonly pids: ReadonlyArray<number>;
  readonly tools?: number | undefined;
  readonly restarts: number;
  readonly error?: string | undefined;
  readonly exitCode?: number | undefined;
  readonly signal?: string | undefined;
  readonly stderr: ReadonlyArray<string>;
  readonly problems: ReadonlyArray<string>;
}
export {};
}

declare module "released:dist/lib/gateway/src/Upstream" {
import type { ClientTransport } from "released:signalbox/core/ClientTransport";
import type * as OAuth from "released:signalbox/node/OAuth";
import type { Revision } from "released:signalbox/protocol/Revision";
import type { TimeSpan } from "released:dist/lib/shared/src/TimeSpan";
export interface Program {
  readonly command: string;
  readonly args?: ReadonlyArray<string> | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly cwd?: string | undefined;
}
export interface SignIn extends Omit<OAuth.Options, "browser" | "advice"> {
}
export interface Remote {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly sse?: boolean | undefined;
  readonly oauth?: SignIn | undefined;
}
export interface Upstream {
  readonly name: string;
  readonly target: Program | Remote | ClientTransport;
  readonly prefix?: boolean | undefined;
  readonly include?: ReadonlyArray<string> | undefined;
  readonly exclude?: ReadonlyArray<string> | undefined;
  readonly alwaysLoad?: boolean | undefined;
  readonly isolate?: boolean | undefined;
  readonly maxInstances?: number | undefined;
  readonly revision?: Revision | "handshake" | "auto" | undefined;
  readonly timeout?: TimeSpan | undefined;
  readonly startupTimeout?: TimeSpan | undefined;
  readonly idleTimeout?: TimeSpan | undefined;
}
export {};
}

declare module "released:dist/lib/models/src/CloudOptions" {
import * as Schema from "effect/Schema";
export const AzureOptions: Schema.Struct<{
  url: Schema.Schema<string, string, never>;
  apiKey: Schema.Schema<string, string, never>;
  deployments: Schema.Record$<typeof Schema.String, Schema.Schema<string, string, never>>;
}>;
export type AzureOptions = typeof AzureOptions.Type;
export const BedrockOptions: Schema.Struct<{
  region: Schema.Schema<string, string, never>;
  apiKey: Schema.optional<Schema.Schema<string, string, never>>;
  url: Schema.optional<Schema.Schema<string, string, never>>;
}>;
export type BedrockOptions = typeof BedrockOptions.Type;
export const VertexOptions: Schema.Struct<{
  project: Schema.refine<string, typeof Schema.String>;
  location: Schema.optional<Schema.Schema<string, string, never>>;
  url: Schema.optional<Schema.Schema<string, string, never>>;
}>;
export type VertexOptions = typeof VertexOptions.Type;
export {};
}

declare module "released:dist/lib/models/src/CustomModel" {
import * as TimeSpan from "released:dist/lib/shared/src/TimeSpan";
import * as Schema from "effect/Schema";
export const CustomModel: Schema.Struct<{
  provider: Schema.optional<typeof Schema.String>;
  like: Schema.optional<typeof Schema.String>;
  apiName: Schema.optional<typeof Schema.String>;
  description: Schema.optional<typeof Schema.String>;
  contextWindow: Schema.optional<Schema.filter<typeof Schema.Int>>;
  maxOutputTokens: Schema.optional<Schema.filter<typeof Schema.Int>>;
  reasoningEfforts: Schema.optional<Schema.Array$<Schema.Literal<["none", "minimal", "low", "medium", "high", "xhigh", "max"]>>>;
  supportsTemperature: Schema.optional<typeof Schema.Boolean>;
  supportsMaxTokens: Schema.optional<typeof Schema.Boolean>;
  supportsImages: Schema.optional<typeof Schema.Boolean>;
  supportsStructuredOutput: Schema.optional<typeof Schema.Boolean>;
  supportsWebSearch: Schema.optional<typeof Schema.Boolean>;
  supportsTools: Schema.optional<typeof Schema.Boolean>;
  timeout: Schema.optional<Schema.Schema<TimeSpan.TimeSpan, TimeSpan.TimeSpan, never>>;
  price: Schema.optional<Schema.Struct<{
    input: Schema.refine<number, typeof Schema.Number>;
    output: Schema.refine<number, typeof Schema.Number>;
    cachedInput: Schema.optional<typeof Schema.NonNegative>;
  }>>;
  priceChanges: Schema.optional<Schema.Array$<Schema.Struct<{
    input: Schema.refine<number, typeof Schema.Number>;
    output: Schema.refine<number, typeof Schema.Number>;
    cachedInput: Schema.optional<typeof Schema.NonNegative>;
    from: Schema.SchemaClass<string, string, never>;
  }>>>;
  defaults: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.Unknown>>;
}>;
export type CustomModel = typeof CustomModel.Type;
export {};
}

declare module "released:dist/lib/models/src/ProviderOptions" {
import * as Schema from "effect/Schema";
export const EndpointOptions: Schema.Struct<{
  url: Schema.Schema<string, string, never>;
  apiKey: Schema.optional<Schema.Schema<string, string, never>>;
  headers: Schema.optional<Schema.filter<Schema.Record$<typeof Schema.String, Schema.Schema<string, string, never>>>>;
  models: Schema.optional<Schema.Array$<typeof Schema.NonEmptyString>>;
  contextWindow: Schema.optional<Schema.filter<typeof Schema.Int>>;
  timeout: Schema.optional<Schema.Schema<import("released:dist/lib/shared/src/TimeSpan").TimeSpan, import("released:dist/lib/shared/src/TimeSpan").TimeSpan, never>>;
  local: Schema.optional<typeof Schema.Boolean>;
}>;
export type EndpointOptions = typeof EndpointOptions.Type;
export {};
}

declare module "released:dist/lib/models/src/adapters/common/nodeClient" {
import * as HttpClient from "@effect/platform/HttpClient";
import * as Layer from "effect/Layer";
export const layerHttpClient: Layer.Layer<HttpClient.HttpClient>;
export {};
}

declare module "released:dist/lib/models/src/internal/consult/Consultation" {
import type * as Effect from "effect/Effect";
import type { Budget } from "released:signalbox/models/Ledger";
import type { Place } from "released:dist/lib/models/src/internal/project";
export interface Options extends Place {
  readonly maxInputTokens?: number | undefined;
  readonly maxToolRounds?: number | undefined;
  readonly maxParallelTools?: number | undefined;
  readonly budget?: Budget | Effect.Effect<Budget> | undefined;
  readonly review?: ReviewOptions | undefined;
}
export interface ReviewOptions {
  readonly models?: ReadonlyArray<string> | undefined;
  readonly instructions?: string | undefined;
}
export {};
}

declare module "released:dist/lib/models/src/internal/project" {
export interface Place {
  readonly project: string;
}
export {};
}

declare module "released:dist/lib/node/src/internal/HttpFront" {
export interface FrontOptions {
  readonly path?: string | undefined;
}
export {};
}

declare module "released:dist/lib/node/src/internal/client/remote" {
import { ClientError } from "released:dist/lib/core/src/ClientError";
import * as Effect from "effect/Effect";
export interface Challenge {
  readonly url: URL;
  readonly status: number;
  readonly header: string | undefined;
  readonly token: string | undefined;
  readonly attempt: number;
  readonly mayPrompt: boolean;
}
export interface Authorizer {
  token: { (url: URL): Effect.Effect<string | undefined, ClientError> };
  refused: { (challenge: Challenge): Effect.Effect<void, ClientError> };
}
export interface RemoteOptions {
  readonly url: string | URL;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly auth?: Authorizer | undefined;
  readonly maxMessageBytes?: number | undefined;
}
export {};
}

declare module "released:dist/lib/node/src/internal/client/sse" {
import type { ClientTransport } from "released:signalbox/core/ClientTransport";
import { type RemoteOptions } from "released:dist/lib/node/src/internal/client/remote";
export const sse: (options: RemoteOptions) => ClientTransport;
export {};
}

declare module "released:dist/lib/node/src/internal/client/stdio" {
import { type ClientTransport } from "released:signalbox/core/ClientTransport";
export interface StdioOptions {
  readonly command: string;
  readonly args?: ReadonlyArray<string> | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly cwd?: string | undefined;
  readonly onStderr?: ((line: string) => void) | undefined;
  readonly onSpawn?: ((pid: number) => void) | undefined;
  readonly onExit?: ((code: number | null, signal: string | null) => void) | undefined;
  readonly maxMessageBytes?: number | undefined;
}
export const stdio: (options: StdioOptions) => ClientTransport;
export {};
}

declare module "released:dist/lib/node/src/internal/client/streamableHttp" {
import type { ClientTransport } from "released:signalbox/core/ClientTransport";
import { type RemoteOptions } from "released:dist/lib/node/src/internal/client/remote";
export const http: (options: RemoteOptions) => ClientTransport;
export {};
}

declare module "released:dist/lib/node/src/internal/client/webSocket" {
import { type ClientTransport } from "released:signalbox/core/ClientTransport";
import { type RemoteOptions } from "released:dist/lib/node/src/internal/client/remote";
export const webSocket: (options: RemoteOptions) => ClientTransport;
export {};
}

declare module "released:dist/lib/node/src/internal/oauth/loopback" {
import type { ClientError } from "released:dist/lib/core/src/ClientError";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { type Browser } from "released:dist/lib/node/src/internal/oauth/types";
export interface LoopbackOptions {
  readonly open: (authorizationUrl: URL) => Effect.Effect<void>;
  readonly port?: number | undefined;
}
export const loopback: ({ open, port }: LoopbackOptions) => Effect.Effect<Browser, ClientError, Scope.Scope>;
export {};
}

declare module "released:dist/lib/node/src/internal/oauth/types" {
import { ClientError } from "released:dist/lib/core/src/ClientError";
import type * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
export interface Browser {
  readonly redirectUri: string;
  visit: { (authorizationUrl: URL): Effect.Effect<URL, ClientError> };
}
export interface Options {
  readonly browser?: Effect.Effect<Browser, ClientError, Scope.Scope> | undefined;
  readonly clientId?: string | undefined;
  readonly clientSecret?: string | undefined;
  readonly issuer?: string | undefined;
  readonly clientMetadataUrl?: string | undefined;
  readonly clientName?: string | undefined;
  readonly scopes?: ReadonlyArray<string> | undefined;
  readonly grant?: "authorization_code" | "client_credentials" | undefined;
}
export {};
}

declare module "released:dist/lib/protocol/src/Framing" {
export interface Oversized {
  readonly limit: number;
}
export type Frame = string | Oversized;
export {};
}

declare module "released:dist/lib/protocol/src/JsonRpc" {
export type Id = string | number;
export {};
}

declare module "released:dist/lib/protocol/src/UriTemplate" {
export type Variables = Readonly<Record<string, string | ReadonlyArray<string>>>;
export {};
}

declare module "released:dist/lib/runtime/src/Config" {
import * as Schema from "effect/Schema";
export const Config: Schema.Struct<{
  notify: Schema.optional<Schema.Union<[Schema.Literal<["desktop"]>, Schema.Struct<{
    desktop: Schema.optional<typeof Schema.Boolean>;
    command: Schema.optional<Schema.Union<[typeof Schema.NonEmptyTrimmedString, Schema.NonEmptyArray<typeof Schema.String>]>>;
    env: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.String>>;
    webhook: Schema.optional<Schema.filter<typeof Schema.String>>;
    headers: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.String>>;
    args: Schema.optional<typeof Schema.Boolean>;
    consoleUrl: Schema.optional<Schema.filter<typeof Schema.String>>;
  }>]>>;
  rules: Schema.optional<Schema.Array$<Schema.Union<[Schema.Struct<{
    name: Schema.refine<string, typeof Schema.String>;
    action: Schema.Literal<["block"]>;
    when: Schema.optional<typeof Schema.String>;
    method: Schema.optional<typeof Schema.NonEmptyString>;
    phase: Schema.optional<Schema.Literal<["request", "response", "notification"]>>;
    enabled: Schema.optional<typeof Schema.Boolean>;
  } & {
    reason: Schema.optional<typeof Schema.String>;
  }>, Schema.Struct<{
    name: Schema.refine<string, typeof Schema.String>;
    action: Schema.Literal<["modify"]>;
    when: Schema.optional<typeof Schema.String>;
    method: Schema.optional<typeof Schema.NonEmptyString>;
    phase: Schema.optional<Schema.Literal<["request", "response", "notification"]>>;
    enabled: Schema.optional<typeof Schema.Boolean>;
  } & {
    args: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.Unknown>>;
    params: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.Unknown>>;
    result: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.Unknown>>;
    notice: Schema.optional<Schema.Union<[typeof Schema.String, Schema.Literal<[false]>]>>;
  }>, Schema.Struct<{
    name: Schema.refine<string, typeof Schema.String>;
    action: Schema.Literal<["mock"]>;
    when: Schema.optional<typeof Schema.String>;
    method: Schema.optional<typeof Schema.NonEmptyString>;
    phase: Schema.optional<Schema.Literal<["request", "response", "notification"]>>;
    enabled: Schema.optional<typeof Schema.Boolean>;
  } & {
    result: Schema.Record$<typeof Schema.String, typeof Schema.Unknown>;
  }>, Schema.Struct<{
    name: Schema.refine<string, typeof Schema.String>;
    action: Schema.Literal<["pause"]>;
    when: Schema.optional<typeof Schema.String>;
    method: Schema.optional<typeof Schema.NonEmptyString>;
    phase: Schema.optional<Schema.Literal<["request", "response", "notification"]>>;
    enabled: Schema.optional<typeof Schema.Boolean>;
  } & {
    reason: Schema.optional<typeof Schema.String>;
    timeout: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    onTimeout: Schema.optional<Schema.Literal<["reject", "resume"]>>;
    detachAfter: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    approveIn: Schema.optional<Schema.Literal<["client"]>>;
  }>, Schema.Struct<{
    name: Schema.refine<string, typeof Schema.String>;
    action: Schema.Literal<["delay"]>;
    when: Schema.optional<typeof Schema.String>;
    method: Schema.optional<typeof Schema.NonEmptyString>;
    phase: Schema.optional<Schema.Literal<["request", "response", "notification"]>>;
    enabled: Schema.optional<typeof Schema.Boolean>;
  } & {
    duration: Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>;
  }>, Schema.Struct<{
    name: Schema.refine<string, typeof Schema.String>;
    action: Schema.Literal<["redact"]>;
    when: Schema.optional<typeof Schema.String>;
    method: Schema.optional<typeof Schema.NonEmptyString>;
    phase: Schema.optional<Schema.Literal<["request", "response", "notification"]>>;
    enabled: Schema.optional<typeof Schema.Boolean>;
  } & {
    patterns: Schema.optional<Schema.Array$<typeof Schema.NonEmptyString>>;
    fields: Schema.optional<Schema.Array$<typeof Schema.NonEmptyString>>;
    replacement: Schema.optional<typeof Schema.String>;
  }>, Schema.Struct<{
    name: Schema.refine<string, typeof Schema.String>;
    action: Schema.Literal<["limit"]>;
    when: Schema.optional<typeof Schema.String>;
    method: Schema.optional<typeof Schema.NonEmptyString>;
    phase: Schema.optional<Schema.Literal<["request", "response", "notification"]>>;
    enabled: Schema.optional<typeof Schema.Boolean>;
  } & {
    max: Schema.propertySignature<Schema.Schema<number, number, never>>;
    per: Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>;
    reason: Schema.optional<typeof Schema.String>;
  }>]>>>;
  interceptors: Schema.optional<Schema.Array$<Schema.Union<[Schema.Schema<string, string, never>, Schema.Struct<{
    module: Schema.Schema<string, string, never>;
    options: Schema.optional<typeof Schema.Unknown>;
  }>]>>>;
  store: Schema.optional<Schema.filter<Schema.SchemaClass<string, string, never>>>;
  history: Schema.optional<Schema.Union<[typeof Schema.Boolean, Schema.Struct<{
    keep: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    maxBytes: Schema.optional<Schema.Schema<number, number, never>>;
  }>]>>;
  models: Schema.optional<Schema.Struct<{
    default: Schema.optional<typeof Schema.NonEmptyString>;
    tools: Schema.optional<Schema.Union<[Schema.Array$<typeof Schema.NonEmptyString>, Schema.Literal<["all"]>]>>;
    custom: Schema.optional<Schema.Record$<typeof Schema.String, Schema.Struct<{
      provider: Schema.optional<typeof Schema.String>;
      like: Schema.optional<typeof Schema.String>;
      apiName: Schema.optional<typeof Schema.String>;
      description: Schema.optional<typeof Schema.String>;
      contextWindow: Schema.optional<Schema.filter<typeof Schema.Int>>;
      maxOutputTokens: Schema.optional<Schema.filter<typeof Schema.Int>>;
      reasoningEfforts: Schema.optional<Schema.Array$<Schema.Literal<["none", "minimal", "low", "medium", "high", "xhigh", "max"]>>>;
      supportsTemperature: Schema.optional<typeof Schema.Boolean>;
      supportsMaxTokens: Schema.optional<typeof Schema.Boolean>;
      supportsImages: Schema.optional<typeof Schema.Boolean>;
      supportsStructuredOutput: Schema.optional<typeof Schema.Boolean>;
      supportsWebSearch: Schema.optional<typeof Schema.Boolean>;
      supportsTools: Schema.optional<typeof Schema.Boolean>;
      price: Schema.optional<Schema.Struct<{
        input: Schema.refine<number, typeof Schema.Number>;
        output: Schema.refine<number, typeof Schema.Number>;
        cachedInput: Schema.optional<typeof Schema.NonNegative>;
      }>>;
      priceChanges: Schema.optional<Schema.Array$<Schema.Struct<{
        input: Schema.refine<number, typeof Schema.Number>;
        output: Schema.refine<number, typeof Schema.Number>;
        cachedInput: Schema.optional<typeof Schema.NonNegative>;
        from: Schema.SchemaClass<string, string, never>;
      }>>>;
      defaults: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.Unknown>>;
      timeout: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    }>>>;
    azure: Schema.optional<Schema.Struct<{
      url: Schema.Schema<string, string, never>;
      apiKey: Schema.Schema<string, string, never>;
      deployments: Schema.Record$<typeof Schema.String, Schema.Schema<string, string, never>>;
    }>>;
    bedrock: Schema.optional<Schema.Struct<{
      region: Schema.Schema<string, string, never>;
      apiKey: Schema.optional<Schema.Schema<string, string, never>>;
      url: Schema.optional<Schema.Schema<string, string, never>>;
    }>>;
    vertex: Schema.optional<Schema.Struct<{
      project: Schema.refine<string, typeof Schema.String>;
      location: Schema.optional<Schema.Schema<string, string, never>>;
      url: Schema.optional<Schema.Schema<string, string, never>>;
    }>>;
    endpoints: Schema.optional<Schema.filter<Schema.Record$<typeof Schema.String, Schema.Struct<{
      url: Schema.Schema<string, string, never>;
      apiKey: Schema.optional<Schema.Schema<string, string, never>>;
      headers: Schema.optional<Schema.filter<Schema.Record$<typeof Schema.String, Schema.Schema<string, string, never>>>>;
      models: Schema.optional<Schema.Array$<typeof Schema.NonEmptyString>>;
      contextWindow: Schema.optional<Schema.filter<typeof Schema.Int>>;
      local: Schema.optional<typeof Schema.Boolean>;
      timeout: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    }>>>>;
    agents: Schema.optional<Schema.Struct<{
      codex: Schema.optional<Schema.Struct<{
        command: Schema.optional<Schema.filter<typeof Schema.NonEmptyString>>;
        url: Schema.optional<Schema.Schema<string, string, never>>;
        env: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.String>>;
      }>>;
      "claude-code": Schema.optional<Schema.Struct<{
        command: Schema.optional<Schema.filter<typeof Schema.NonEmptyString>>;
        url: Schema.optional<Schema.Schema<string, string, never>>;
        env: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.String>>;
      }>>;
    }>>;
    adapters: Schema.optional<Schema.Array$<Schema.Union<[Schema.Schema<string, string, never>, Schema.Struct<{
      module: Schema.Schema<string, string, never>;
      options: Schema.optional<typeof Schema.Unknown>;
    }>]>>>;
    budget: Schema.optional<Schema.Struct<{
      daily: Schema.optional<Schema.filter<typeof Schema.Number>>;
      dailyPerPrincipal: Schema.optional<Schema.filter<typeof Schema.Number>>;
      principals: Schema.optional<Schema.Record$<typeof Schema.String, Schema.filter<typeof Schema.Number>>>;
    }>>;
    maxInputTokens: Schema.optional<Schema.Schema<number, number, never>>;
    review: Schema.optional<Schema.Struct<{
      models: Schema.optional<Schema.filter<Schema.Array$<typeof Schema.NonEmptyString>>>;
      instructions: Schema.optional<typeof Schema.String>;
    }>>;
    jobs: Schema.optional<Schema.Struct<{
      handleAfter: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
      keep: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
      maxRunning: Schema.optional<Schema.Schema<number, number, never>>;
      pageTokens: Schema.optional<Schema.Schema<number, number, never>>;
    }>>;
    project: Schema.optional<typeof Schema.NonEmptyString>;
    keepConversations: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    maxToolRounds: Schema.optional<Schema.Schema<number, number, never>>;
    maxParallelTools: Schema.optional<Schema.Schema<number, number, never>>;
  }>>;
  $schema: Schema.optional<typeof Schema.String>;
  mcpServers: Schema.optional<Schema.filter<Schema.Record$<typeof Schema.String, Schema.filter<Schema.Struct<{
    oauth: Schema.optional<Schema.Union<[Schema.Struct<{
      enabled: Schema.optional<typeof Schema.Boolean>;
      clientId: Schema.optional<typeof Schema.NonEmptyString>;
      clientSecret: Schema.optional<typeof Schema.NonEmptyString>;
      issuer: Schema.optional<typeof Schema.NonEmptyString>;
      clientMetadataUrl: Schema.optional<typeof Schema.NonEmptyString>;
      callbackPort: Schema.optional<Schema.filter<typeof Schema.Int>>;
      scopes: Schema.optional<Schema.Union<[typeof Schema.String, Schema.Array$<typeof Schema.String>]>>;
      grant: Schema.optional<Schema.Literal<["authorization_code", "client_credentials"]>>;
    }>, Schema.Literal<[false]>]>>;
    scopes: Schema.optional<Schema.Union<[typeof Schema.String, Schema.Array$<typeof Schema.String>]>>;
    command: Schema.optional<Schema.Union<[typeof Schema.NonEmptyString, Schema.NonEmptyArray<typeof Schema.String>, Schema.Struct<{
      path: Schema.refine<string, typeof Schema.String>;
      args: Schema.optional<Schema.Array$<Schema.Union<[typeof Schema.String, typeof Schema.Number, typeof Schema.Boolean]>>>;
      env: Schema.optional<Schema.NullOr<Schema.Record$<typeof Schema.String, Schema.NullOr<Schema.Union<[typeof Schema.String, typeof Schema.Number, typeof Schema.Boolean]>>>>>;
    }>]>>;
    args: Schema.optional<Schema.Array$<Schema.Union<[typeof Schema.String, typeof Schema.Number, typeof Schema.Boolean]>>>;
    env: Schema.optional<Schema.NullOr<Schema.Record$<typeof Schema.String, Schema.NullOr<Schema.Union<[typeof Schema.String, typeof Schema.Number, typeof Schema.Boolean]>>>>>;
    environment: Schema.optional<Schema.Record$<typeof Schema.String, Schema.NullOr<Schema.Union<[typeof Schema.String, typeof Schema.Number, typeof Schema.Boolean]>>>>;
    env_vars: Schema.optional<Schema.Array$<typeof Schema.String>>;
    envFile: Schema.optional<typeof Schema.NonEmptyString>;
    cwd: Schema.optional<typeof Schema.NonEmptyString>;
    url: Schema.optional<typeof Schema.String>;
    httpUrl: Schema.optional<typeof Schema.String>;
    serverUrl: Schema.optional<typeof Schema.String>;
    headers: Schema.optional<Schema.Record$<typeof Schema.String, Schema.NullOr<Schema.Union<[typeof Schema.String, typeof Schema.Number, typeof Schema.Boolean]>>>>;
    http_headers: Schema.optional<Schema.Record$<typeof Schema.String, Schema.NullOr<Schema.Union<[typeof Schema.String, typeof Schema.Number, typeof Schema.Boolean]>>>>;
    env_http_headers: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.String>>;
    bearer_token_env_var: Schema.optional<typeof Schema.NonEmptyString>;
    type: Schema.optional<Schema.Literal<["stdio", "local", "http", "streamable-http", "streamableHttp", "streamable_http", "remote", "sse", "ws", "websocket"]>>;
    transport: Schema.optional<Schema.Literal<["stdio", "local", "http", "streamable-http", "streamableHttp", "streamable_http", "remote", "sse", "ws", "websocket"]>>;
    transportType: Schema.optional<Schema.Literal<["stdio", "local", "http", "streamable-http", "streamableHttp", "streamable_http", "remote", "sse", "ws", "websocket"]>>;
    enabled: Schema.optional<typeof Schema.Boolean>;
    disabled: Schema.optional<typeof Schema.Boolean>;
    prefix: Schema.optional<typeof Schema.Boolean>;
    include: Schema.optional<Schema.Array$<typeof Schema.String>>;
    includeTools: Schema.optional<Schema.Array$<typeof Schema.String>>;
    enabled_tools: Schema.optional<Schema.Array$<typeof Schema.String>>;
    exclude: Schema.optional<Schema.Array$<typeof Schema.String>>;
    excludeTools: Schema.optional<Schema.Array$<typeof Schema.String>>;
    disabled_tools: Schema.optional<Schema.Array$<typeof Schema.String>>;
    disabledTools: Schema.optional<Schema.Array$<typeof Schema.String>>;
    alwaysLoad: Schema.optional<typeof Schema.Boolean>;
    isolate: Schema.optional<typeof Schema.Boolean>;
    maxInstances: Schema.optional<Schema.Schema<number, number, never>>;
    revision: Schema.optional<Schema.Literal<["auto", "handshake", ...import("released:signalbox/protocol/Revision").Revision[]]>>;
    timeout: Schema.optional<Schema.Union<[Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>, Schema.filter<Schema.filter<typeof Schema.Number>>]>>;
    tool_timeout_sec: Schema.optional<Schema.filter<Schema.filter<typeof Schema.Number>>>;
    startupTimeout: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    startup_timeout_sec: Schema.optional<Schema.filter<Schema.filter<typeof Schema.Number>>>;
    startup_timeout_ms: Schema.optional<Schema.filter<Schema.filter<typeof Schema.Number>>>;
    idleTimeout: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    name: Schema.optional<typeof Schema.Unknown>;
    description: Schema.optional<typeof Schema.Unknown>;
    trust: Schema.optional<typeof Schema.Unknown>;
    autoApprove: Schema.optional<typeof Schema.Unknown>;
    alwaysAllow: Schema.optional<typeof Schema.Unknown>;
    dev: Schema.optional<typeof Schema.Unknown>;
    gallery: Schema.optional<typeof Schema.Unknown>;
    version: Schema.optional<typeof Schema.Unknown>;
    source: Schema.optional<typeof Schema.Unknown>;
    settings: Schema.optional<typeof Schema.Unknown>;
    remote: Schema.optional<typeof Schema.Unknown>;
    required: Schema.optional<typeof Schema.Unknown>;
    sandbox: Schema.optional<Schema.filter<typeof Schema.Unknown>>;
    sandboxEnabled: Schema.optional<Schema.filter<typeof Schema.Unknown>>;
    headersHelper: Schema.optional<Schema.filter<typeof Schema.Unknown>>;
    auth: Schema.optional<Schema.filter<typeof Schema.Unknown>>;
    default_tools_approval_mode: Schema.optional<Schema.filter<typeof Schema.Unknown>>;
    tools: Schema.optional<Schema.filter<typeof Schema.Unknown>>;
  }>>>>>;
  gateway: Schema.optional<Schema.Struct<{
    findTools: Schema.optional<typeof Schema.Boolean>;
    pin: Schema.optional<typeof Schema.Boolean>;
    listWait: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
  }>>;
  roots: Schema.optional<Schema.Array$<Schema.Schema<string, string, never>>>;
  files: Schema.optional<Schema.Struct<{
    allowSecrets: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
    restrict: Schema.optional<Schema.Array$<Schema.Struct<{
      paths: Schema.NonEmptyArray<Schema.filter<typeof Schema.String>>;
      only: Schema.Array$<typeof Schema.NonEmptyString>;
    }>>>;
  }>>;
  auth: Schema.optional<Schema.filter<Schema.Struct<{
    tokens: Schema.optional<typeof Schema.Boolean>;
    oauth: Schema.optional<Schema.Struct<{
      issuer: Schema.propertySignature<Schema.filter<typeof Schema.String>>;
      resource: Schema.propertySignature<Schema.filter<typeof Schema.String>>;
      audience: Schema.optional<typeof Schema.NonEmptyString>;
      jwksUri: Schema.optional<Schema.filter<typeof Schema.String>>;
      scopes: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
      principalClaim: Schema.optional<typeof Schema.NonEmptyString>;
      groupsClaim: Schema.optional<typeof Schema.NonEmptyString>;
    }>>;
    roles: Schema.optional<Schema.Struct<{
      viewer: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
      approver: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
      admin: Schema.optional<Schema.Array$<Schema.filter<typeof Schema.String>>>;
    }>>;
  }>>>;
  metrics: Schema.optional<typeof Schema.Boolean>;
  limits: Schema.optional<Schema.Struct<{
    maxClients: Schema.optional<Schema.Schema<number, number, never>>;
    maxInFlight: Schema.optional<Schema.Schema<number, number, never>>;
    maxMessageBytes: Schema.optional<Schema.Schema<number, number, never>>;
    sessionIdleTimeout: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    questionTimeout: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
    shutdownGrace: Schema.optional<Schema.Schema<import("effect/Duration").Duration, string | import("effect/Duration").Duration, never>>;
  }>>;
  allowedHosts: Schema.optional<Schema.Array$<typeof Schema.NonEmptyString>>;
  allowedOrigins: Schema.optional<Schema.Array$<typeof Schema.NonEmptyString>>;
}>;
export type Config = typeof Config.Type;
export type Input = typeof Config.Encoded;
export {};
}

declare module "released:dist/lib/runtime/src/Failure" {
const ConfigError_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "ConfigError";
} & Readonly<A>;
export class ConfigError extends ConfigError_base<{
  readonly message: string;
}> {
}
export {};
}

declare module "released:dist/lib/runtime/src/compose" {
import type { Services as CoreServices } from "released:signalbox/core/Services";
import type { StoreError } from "released:dist/lib/core/src/StoreError";
import type { TapeError } from "released:signalbox/core/Tape";
import type { TokenStore } from "released:signalbox/core/TokenStore";
import { Gateway as Servers } from "released:signalbox/gateway/Gateway";
import type { Consult } from "released:signalbox/models/Consult";
import type { FileAccess } from "released:signalbox/models/FileAccess";
import type { FileIndex } from "released:signalbox/models/FileIndex";
import type * as ModelTools from "released:signalbox/models/ModelTools";
import type { History } from "released:signalbox/store/SqlHistory";
import type { Store as SqlStore } from "released:dist/lib/store/src/Store";
import type { ConfigError } from "released:dist/lib/runtime/src/Failure";
export type Services = CoreServices | SqlStore | History | TokenStore | Servers | ModelTools.Services | Consult | FileAccess | FileIndex;
export type StartError = ConfigError | StoreError | TapeError;
export {};
}

declare module "released:dist/lib/shared/src/ExactNumber" {
export class ExactNumber extends Number {
  readonly text: string;
  constructor(text: string);
  toString(): string;
}
export {};
}

declare module "released:dist/lib/shared/src/Json" {
export type JsonObject = {
  readonly [key: string]: unknown;
};
export {};
}

declare module "released:dist/lib/shared/src/TimeSpan" {
import * as Duration from "effect/Duration";
export type TimeSpan = Duration.DurationInput | `${number}${"ms" | "s" | "m" | "h" | "d"}`;
export {};
}

declare module "released:dist/lib/store/src/Database" {
import * as Context from "effect/Context";
const Database_base: Context.TagClass<Database, "signalbox/Database", any>;
export class Database extends Database_base {}
export {};
}

declare module "released:dist/lib/store/src/Store" {
import { Database } from "released:dist/lib/store/src/Database";
import * as Lease from "released:dist/lib/store/src/internal/Lease";
import * as Signals from "released:dist/lib/store/src/internal/Signals";
export type Store = Database | Lease.Lease | Signals.Signals;
export {};
}

declare module "released:dist/lib/store/src/internal/Lease" {
import * as Context from "effect/Context";
const Lease_base: Context.TagClass<Lease, "signalbox/Lease", any>;
export class Lease extends Lease_base {}
export {};
}

declare module "released:dist/lib/store/src/internal/Signals" {
import * as Context from "effect/Context";
const Signals_base: Context.TagClass<Signals, "signalbox/Signals", any>;
export class Signals extends Signals_base {}
export {};
}

declare module "released:dist/lib/store/src/internal/history/filters" {
import type { Condition } from "released:signalbox/core/Condition";
import type { Entry } from "released:signalbox/core/TapeRecorder";
type Light = "id" | "parent" | "kind" | "at" | "durationMs" | "principal" | "client" | "origin" | "outcome";
export interface Row extends Pick<Entry, Light | "method" | "server" | "tool"> {
  readonly cursor: number;
  readonly subject?: string | undefined;
  readonly rules: ReadonlyArray<string>;
}
export interface Filter {
  readonly principal?: string | undefined;
  readonly where?: Condition<Entry> | undefined;
  readonly since?: number | undefined;
  readonly until?: number | undefined;
}
export interface PageQuery extends Filter {
  readonly before?: number | undefined;
  readonly after?: number | undefined;
  readonly limit?: number | undefined;
}
export interface Page {
  readonly rows: ReadonlyArray<Row>;
  readonly next: number | undefined;
  readonly more: boolean;
}
export interface Selection extends Filter {
  readonly ids?: ReadonlyArray<string> | undefined;
}
export {};
}

declare module "released:dist/lib/store/src/internal/history/queries" {
import type { StoreError } from "released:dist/lib/core/src/StoreError";
import type { Entry } from "released:signalbox/core/TapeRecorder";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { type Page } from "released:dist/lib/store/src/internal/history/filters";
import { type PageQuery } from "released:dist/lib/store/src/internal/history/filters";
import { type Selection } from "released:dist/lib/store/src/internal/history/filters";
export interface Queries {
  page: { (query: PageQuery): Effect.Effect<Page, StoreError> };
  get: { (id: string, options?: {
    readonly principal?: string | undefined;
  }): Effect.Effect<{
    readonly entry: Entry;
    readonly children: ReadonlyArray<Entry>;
  } | undefined, StoreError> };
  entries: { (selection?: Selection): Stream.Stream<Entry, StoreError> };
}
export {};
}

declare module "released:signalbox" {
export * as Signalbox from "released:signalbox/Signalbox";
export {};
}

declare module "released:signalbox/Signalbox" {
import type { Handler } from "released:signalbox/core/Handler";
import type { Server } from "released:signalbox/core/Server";
import type { Catalogue } from "released:signalbox/models/Catalogue";
import * as Layer from "effect/Layer";
import type { Input } from "released:dist/lib/runtime/src/Config";
import { type Services } from "released:dist/lib/runtime/src/compose";
import { type StartError } from "released:dist/lib/runtime/src/compose";
export type Config = Input;
export { ConfigError } from "released:dist/lib/runtime/src/Failure";
export type { Services };
export type { StartError };
export interface Options<A, E, R, E2 = never, R2 = never> {
  readonly name?: string | undefined;
  readonly version?: string | undefined;
  readonly home?: string | undefined;
  readonly services?: Layer.Layer<A, E, R> | undefined;
  readonly handler?: Layer.Layer<Handler, E2, R2> | undefined;
  readonly modelTools?: boolean | undefined;
  readonly console?: boolean | undefined;
  readonly adapters?: Layer.Layer<never, {
    readonly message: string;
  }, Catalogue> | undefined;
}
export const layer: <A = never, E = never, R = never, E2 = never, R2 = never>(config?: Config, options?: Options<A, E, R, E2, R2>) => Layer.Layer<Server | Handler | Services, StartError | E | E2, R | Exclude<Exclude<R2, A>, Services>>;
export {};
}

declare module "released:signalbox/auth" {
export * as Auth from "released:signalbox/auth/Auth";
export {};
}

declare module "released:signalbox/auth/Auth" {
import * as Authenticator from "released:signalbox/core/Authenticator";
import * as ApiTokens from "released:signalbox/store/ApiTokens";
import * as Layer from "effect/Layer";
import type { Auth } from "released:dist/lib/auth/src/Options";
import type { OAuth } from "released:dist/lib/auth/src/Options";
import { type InvalidOptions } from "released:dist/lib/auth/src/SignIn";
export { InvalidOptions } from "released:dist/lib/auth/src/SignIn";
export type Options = Auth;
export interface OAuthOptions extends OAuth, Pick<Options, "roles"> {
}
export const layer: (options: Options) => Layer.Layer<Authenticator.Authenticator, InvalidOptions, ApiTokens.ApiTokens>;
export const layerOAuth: ({ roles, ...oauth }: OAuthOptions) => Layer.Layer<Authenticator.Authenticator, InvalidOptions>;
export {};
}

declare module "released:signalbox/console" {
export * as Console from "released:signalbox/console/Console";
export {};
}

declare module "released:signalbox/console/Console" {
import type { PauseController } from "released:signalbox/core/PauseController";
import { Server } from "released:signalbox/core/Server";
import type { SessionManager } from "released:signalbox/core/SessionManager";
import type { History } from "released:signalbox/store/SqlHistory";
import type { Store } from "released:dist/lib/store/src/Store";
import * as Context from "effect/Context";
import * as Layer from "effect/Layer";
export type Services = History | PauseController | SessionManager | Store;
export interface Service {
  link: { (url: string): URL };
}
const Console_base: Context.TagClass<Console, "signalbox/Console", any>;
export class Console extends Console_base { static readonly Service: Service }
export const layer: Layer.Layer<Console, never, Server | Services>;
export {};
}

declare module "released:signalbox/core" {
export * as Authenticator from "released:signalbox/core/Authenticator";
export * as Call from "released:signalbox/core/Call";
export * as Client from "released:signalbox/core/Client";
export * as ClientTransport from "released:signalbox/core/ClientTransport";
export type * as Completion from "released:signalbox/core/Completion";
export * as Condition from "released:signalbox/core/Condition";
export * as Connection from "released:signalbox/core/Connection";
export * as EventTracker from "released:signalbox/core/EventTracker";
export * as Handler from "released:signalbox/core/Handler";
export * as Input from "released:signalbox/core/Input";
export * as Interceptor from "released:signalbox/core/Interceptor";
export * as InterceptorChain from "released:signalbox/core/InterceptorChain";
export * as Limits from "released:signalbox/core/Limits";
export * as McpHttpApp from "released:signalbox/core/McpHttpApp";
export * as Observer from "released:signalbox/core/Observer";
export * as PauseController from "released:signalbox/core/PauseController";
export * as Prompt from "released:signalbox/core/Prompt";
export * as Redaction from "released:signalbox/core/Redaction";
export * as Replay from "released:signalbox/core/Replay";
export * as Resource from "released:signalbox/core/Resource";
export * as Rules from "released:signalbox/core/Rules";
export * as Server from "released:signalbox/core/Server";
export * as Services from "released:signalbox/core/Services";
export * as SessionManager from "released:signalbox/core/SessionManager";
export * as SigningKey from "released:signalbox/core/SigningKey";
export { StoreError } from "released:dist/lib/core/src/StoreError";
export * as Tape from "released:signalbox/core/Tape";
export * as TapeRecorder from "released:signalbox/core/TapeRecorder";
export * as TokenStore from "released:signalbox/core/TokenStore";
export * as Tool from "released:signalbox/core/Tool";
export * as Toolbox from "released:signalbox/core/Toolbox";
export {};
}

declare module "released:signalbox/core/Authenticator" {
import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
export const roles: readonly ["viewer", "approver", "admin"];
export type Role = (typeof roles)[number];
export interface Identity {
  readonly principal: string;
  readonly roles: ReadonlyArray<Role>;
  readonly claims?: Readonly<Record<string, unknown>> | undefined;
}
const SignInError_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "SignInError";
} & Readonly<A>;
export class SignInError extends SignInError_base<{
  readonly reason: "Missing" | "Invalid" | "InsufficientScope" | "Unavailable";
  readonly message: string;
}> {
}
export interface Resource {
  readonly url: string;
  readonly issuer: string;
  readonly scopes: ReadonlyArray<string>;
}
export interface Options {
  readonly graceMillis?: number | undefined;
}
export interface Service {
  authenticate: { (token: string, options?: Options): Effect.Effect<Identity, SignInError> };
  readonly resource?: Resource | undefined;
}
const Authenticator_base: Context.TagClass<Authenticator, "signalbox/Authenticator", any>;
export class Authenticator extends Authenticator_base { static readonly Service: Service }
export {};
}

declare module "released:signalbox/core/Call" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import type { McpError } from "released:signalbox/protocol/McpError";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Identity } from "released:signalbox/core/Authenticator";
export type Transport = "stdio" | "http" | "sse" | "websocket" | "memory";
export type Origin = "client" | "model";
export const localPrincipal = "local";
export interface Peer {
  request: { (request: Mcp.Request): Effect.Effect<Mcp.Result, McpError> };
  notify: { (notification: Mcp.Notification): Effect.Effect<void> };
  readonly scope: Scope.Scope;
}
export interface Caller {
  readonly principal: string;
  readonly roles?: ReadonlyArray<string> | undefined;
  readonly claims?: Identity["claims"];
  readonly transport: Transport;
  readonly client?: Mcp.Implementation | undefined;
  readonly capabilities: Mcp.ClientCapabilities;
  readonly session?: string | undefined;
  readonly peer?: Peer | undefined;
}
export interface InnerOptions {
  readonly origin?: Origin | undefined;
  readonly run?: ((request: Mcp.Request) => Effect.Effect<Mcp.Result, McpError, Call>) | undefined;
}
export interface Service {
  readonly id: string;
  readonly request: Mcp.Request;
  readonly caller: Caller;
  readonly origin: Origin;
  readonly depth: number;
  readonly logLevel: Mcp.LogLevel | undefined;
  readonly wantsProgress: boolean;
  readonly headers: Readonly<Record<string, string>> | undefined;
  progress: { (update: Mcp.Progress): Effect.Effect<void> };
  log: { (level: Mcp.LogLevel, data: unknown, logger?: string): Effect.Effect<void> };
  notify: { (notification: Mcp.Notification): Effect.Effect<void> };
  ask: { (request: Mcp.Request): Effect.Effect<Mcp.Result, McpError> };
  readonly closeStream: Effect.Effect<void>;
  inner: { (request: Mcp.Request, options?: InnerOptions): Effect.Effect<Mcp.Result, McpError> };
  pausedMillis: { (): number };
  readonly stopping: Effect.Effect<void>;
}
const Call_base: Context.TagClass<Call, "signalbox/Call", any>;
export class Call extends Call_base { static readonly Service: Service }
export const progress: (update: Mcp.Progress) => Effect.Effect<void, never, Call>;
export const log: (level: Mcp.LogLevel, data: unknown, logger?: string) => Effect.Effect<void, never, Call>;
export {};
}

declare module "released:signalbox/core/Client" {
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Scope from "effect/Scope";
import type { ClientTransport } from "released:signalbox/core/ClientTransport";
import { type Helpers } from "released:dist/lib/core/src/internal/client/helpers";
import { type Requirements } from "released:dist/lib/core/src/internal/client/intercepted";
import type { Core } from "released:dist/lib/core/src/internal/client/types";
import type { Failure } from "released:dist/lib/core/src/internal/client/types";
import type { Options } from "released:dist/lib/core/src/internal/client/types";
export { ClientError } from "released:dist/lib/core/src/ClientError";
export { ToolFailed } from "released:dist/lib/core/src/internal/client/helpers";
export type { Requirements } from "released:dist/lib/core/src/internal/client/intercepted";
export { type Typed } from "released:dist/lib/core/src/internal/client/typed";
export { typed } from "released:dist/lib/core/src/internal/client/typed";
export type { Ask } from "released:dist/lib/core/src/internal/client/types";
export type { CallOptions } from "released:dist/lib/core/src/internal/client/types";
export type { Failure } from "released:dist/lib/core/src/internal/client/types";
export type { Hear } from "released:dist/lib/core/src/internal/client/types";
export type { Log } from "released:dist/lib/core/src/internal/client/types";
export type { Options } from "released:dist/lib/core/src/internal/client/types";
export interface Service extends Core, Helpers {
}
const Client_base: Context.TagClass<Client, "signalbox/Client", any>;
export class Client extends Client_base { static readonly Service: Service }
export const connect: (transport: ClientTransport, options?: Options) => Effect.Effect<Service, Failure, Scope.Scope>;
export const make: (transport: ClientTransport, options?: Options) => Effect.Effect<Service, Failure, Requirements | Scope.Scope>;
export const layer: (transport: ClientTransport, options?: Options) => Layer.Layer<Client, Failure, Requirements>;
export {};
}

declare module "released:signalbox/core/ClientTransport" {
import type { Frame } from "released:dist/lib/protocol/src/Framing";
import type { Id } from "released:dist/lib/protocol/src/JsonRpc";
import type * as Mcp from "released:signalbox/protocol/Mcp";
import type { Revision } from "released:signalbox/protocol/Revision";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Transport } from "released:signalbox/core/Call";
import { ClientError } from "released:dist/lib/core/src/ClientError";
import type { Connection } from "released:signalbox/core/Connection";
export interface Outgoing {
  readonly text: string;
  readonly id?: Id | undefined;
  readonly request?: Mcp.Request | undefined;
  readonly revision: Revision | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
}
export interface Receiver {
  message: { (frame: Frame, during?: Id): void };
  failed: { (id: Id, error: ClientError): void };
  expired: { (): void };
  closed: { (reason: string): void };
}
export interface Channel {
  readonly transport: Transport;
  send: { (message: Outgoing): void };
  release?: { (id: Id, isAnswered: boolean): void };
  readonly taken?: Effect.Effect<void> | undefined;
  readonly attend?: Effect.Effect<void> | undefined;
}
export interface ClientTransport {
  readonly label: string;
  readonly needsHandshake?: boolean | undefined;
  readonly fallback?: ClientTransport | undefined;
  open: { (receiver: Receiver): Effect.Effect<Channel, ClientError, Scope.Scope> };
}
export const fromConnection: (label: string, open: Effect.Effect<Connection, ClientError, Scope.Scope>) => ClientTransport;
export {};
}

declare module "released:signalbox/core/Completion" {
import type * as Effect from "effect/Effect";
export type Completer<R = never> = (typed: string, others: Readonly<Record<string, string>>) => Effect.Effect<ReadonlyArray<string>, unknown, R>;
export type Completers<R = never> = {
  readonly [argument: string]: Completer<R> | undefined;
};
export {};
}

declare module "released:signalbox/core/Condition" {
import * as Effect from "effect/Effect";
import type * as Either from "effect/Either";
import type { Context } from "released:signalbox/core/Interceptor";
import type { ConditionFailed } from "released:dist/lib/core/src/internal/rules/errors";
import type { InvalidCondition } from "released:dist/lib/core/src/internal/rules/errors";
import type { Entry } from "released:signalbox/core/TapeRecorder";
export { ConditionFailed } from "released:dist/lib/core/src/internal/rules/errors";
export { InvalidCondition } from "released:dist/lib/core/src/internal/rules/errors";
export type Condition<Subject> = (subject: Subject) => Either.Either<boolean, ConditionFailed>;
export const onMessage: (source: string) => Effect.Effect<Condition<Context>, InvalidCondition>;
export const onEntry: (source: string) => Effect.Effect<Condition<Entry>, InvalidCondition>;
export {};
}

declare module "released:signalbox/core/Connection" {
import type { Frame } from "released:dist/lib/protocol/src/Framing";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { Transport } from "released:signalbox/core/Call";
const ConnectionClosed_base: Schema.TaggedErrorClass<ConnectionClosed, "ConnectionClosed", {
  readonly _tag: Schema.tag<"ConnectionClosed">;
} & {
  message: typeof Schema.String;
}>;
export class ConnectionClosed extends ConnectionClosed_base {
}
export interface Sink {
  write: { (text: string): void };
  backlog: { (): number };
  readonly drained: Effect.Effect<void>;
  end: { (): void };
  destroy: { (): void };
}
export interface Connection extends Sink {
  readonly transport: Transport;
  readonly read: Effect.Effect<ReadonlyArray<Frame>, ConnectionClosed>;
}
export const makePair: () => readonly [Connection, Connection];
export {};
}

declare module "released:signalbox/core/EventTracker" {
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Schema from "effect/Schema";
import * as Stream from "effect/Stream";
import type { StoreError } from "released:dist/lib/core/src/StoreError";
export interface Event {
  readonly session: string;
  readonly stream: string;
  readonly seq: number;
  readonly data: string;
  readonly last: boolean;
}
const EventsLost_base: Schema.TaggedErrorClass<EventsLost, "EventsLost", {
  readonly _tag: Schema.tag<"EventsLost">;
} & {
  reason: Schema.Literal<["Unknown", "Trimmed", "Abandoned"]>;
}>;
export class EventsLost extends EventsLost_base {
}
export interface Limits {
  readonly maxEventsPerStream: number;
  readonly maxBytesPerStream: number;
  readonly maxFinishedStreamsPerSession: number;
}
export interface Service {
  append: { (event: Event): Effect.Effect<void> };
  follow: { (from: Pick<Event, "session" | "stream" | "seq">): Stream.Stream<Event, EventsLost | StoreError> };
  drop: { (sessions: ReadonlyArray<string>): Effect.Effect<void, StoreError> };
}
const EventTracker_base: Context.TagClass<EventTracker, "signalbox/EventTracker", any>;
export class EventTracker extends EventTracker_base { static readonly Service: Service }
export const layerMemoryWith: (limits: Partial<Limits>) => Layer.Layer<EventTracker>;
export const layerMemory: Layer.Layer<EventTracker>;
export {};
}

declare module "released:signalbox/core/Handler" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import type { McpError } from "released:signalbox/protocol/McpError";
import type { JsonObject } from "released:dist/lib/shared/src/Json";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import type { Call } from "released:signalbox/core/Call";
import type { Caller } from "released:signalbox/core/Call";
export interface Description extends JsonObject {
  readonly capabilities: Mcp.ServerCapabilities;
  readonly instructions?: string | undefined;
  readonly serverInfo?: Mcp.Implementation | undefined;
}
export interface Route {
  readonly request: Mcp.Request;
  readonly server?: string | undefined;
  readonly tool?: Mcp.Tool | undefined;
  readonly run: Effect.Effect<Mcp.Result, McpError, Call>;
}
export type Deliver = (notification: Mcp.Notification) => Effect.Effect<void>;
export interface Service {
  describe: { (caller: Caller): Effect.Effect<Description, McpError> };
  route: { (request: Mcp.Request, caller: Caller): Effect.Effect<Route | undefined, McpError> };
  listen: { (filter: Mcp.SubscriptionFilter, caller: Caller, deliver: Deliver): Effect.Effect<void, McpError, Scope.Scope> };
  notify: { (notification: Mcp.Notification, caller: Caller): Effect.Effect<void> };
}
const Handler_base: Context.TagClass<Handler, "signalbox/Handler", any>;
export class Handler extends Handler_base { static readonly Service: Service }
export const make: (parts: Partial<Service>) => Service;
export const merge: (handlers: ReadonlyArray<Service>) => Service;
export const layer: (handler: Service) => Layer.Layer<Handler>;
export {};
}

declare module "released:signalbox/core/Input" {
import * as Mcp from "released:signalbox/protocol/Mcp";
import * as McpError from "released:signalbox/protocol/McpError";
import { type JsonObject } from "released:dist/lib/shared/src/Json";
import * as Effect from "effect/Effect";
import type * as ParseResult from "effect/ParseResult";
import * as Schema from "effect/Schema";
import { Call } from "released:signalbox/core/Call";
export interface Question<A> extends Mcp.Request {
  readonly decode: (answer: unknown) => Effect.Effect<A, ParseResult.ParseIssue>;
}
const InputRequired_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "InputRequired";
} & Readonly<A>;
export class InputRequired extends InputRequired_base<{
  readonly result: Mcp.InputRequired;
}> {
  readonly message: string;
}
export const elicitation: (params: JsonObject & {
  readonly message: string;
}) => Question<Mcp.ElicitResult>;
export type FormAnswer<A> = {
  readonly action: "accept";
  readonly content: A;
} | {
  readonly action: "decline" | "cancel";
};
export const form: <A, I>(message: string, fields: Schema.Schema<A, I>) => Question<FormAnswer<A>>;
export const sampling: (params: JsonObject & {
  readonly messages: ReadonlyArray<JsonObject>;
  readonly maxTokens: number;
}) => Question<Mcp.CreateMessageResult>;
export const roots: Question<Mcp.ListRootsResult>;
export const canAsk: (asked: Question<unknown>) => Effect.Effect<boolean, never, Call>;
export type Answers<Questions> = {
  readonly [Key in keyof Questions]: Questions[Key] extends Question<infer A> ? A : never;
};
export const askAll: <const Questions extends Readonly<Record<string, Question<unknown>>>>(questions: Questions) => Effect.Effect<Answers<Questions>, InputRequired | McpError.McpError, Call>;
export const ask: <A>(key: string, asked: Question<A>) => Effect.Effect<A, InputRequired | McpError.McpError, Call>;
export {};
}

declare module "released:signalbox/core/Interceptor" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import type { ErrorObject } from "released:signalbox/protocol/McpError";
import type { JsonObject } from "released:dist/lib/shared/src/Json";
import { type TimeSpan } from "released:dist/lib/shared/src/TimeSpan";
import type { DurationInput } from "effect/Duration";
import type * as Effect from "effect/Effect";
import type { Origin } from "released:signalbox/core/Call";
import type { Transport } from "released:signalbox/core/Call";
export type Phase = "request" | "response" | "notification";
export type Direction = "client-to-server" | "server-to-client";
export interface Message extends Mcp.Request {
  readonly result?: Mcp.Result | undefined;
  readonly error?: ErrorObject | undefined;
}
export interface Context {
  readonly message: Message;
  readonly phase: Phase;
  readonly direction: Direction;
  readonly frame: number;
  readonly call: string;
  readonly parent: string | undefined;
  readonly session: string | undefined;
  readonly transport: Transport;
  readonly origin: Origin;
  readonly principal: string;
  readonly roles?: ReadonlyArray<string> | undefined;
  readonly claims?: JsonObject | undefined;
  readonly client: string | undefined;
  readonly server: string | undefined;
  readonly tool: string | undefined;
  readonly readOnly: boolean;
  readonly annotations?: Mcp.Tool["annotations"];
  readonly args: JsonObject;
}
export interface Continue {
  readonly _tag: "Continue";
}
export interface Modify {
  readonly _tag: "Modify";
  readonly params?: JsonObject | undefined;
  readonly result?: Mcp.Result | undefined;
  readonly error?: ErrorObject | undefined;
  readonly notice?: string | undefined;
  readonly conceal?: boolean | undefined;
}
export interface Block {
  readonly _tag: "Block";
  readonly reason: string;
}
export interface Mock {
  readonly _tag: "Mock";
  readonly result: Mcp.Result;
}
export interface Pause {
  readonly _tag: "Pause";
  readonly reason?: string | undefined;
  readonly timeout?: DurationInput | undefined;
  readonly onTimeout?: "reject" | "resume" | undefined;
  readonly approveIn?: "client" | undefined;
  readonly detachAfter?: DurationInput | undefined;
}
export interface PauseOptions extends Omit<Pause, "_tag" | "timeout" | "detachAfter"> {
  readonly timeout?: TimeSpan | undefined;
  readonly detachAfter?: TimeSpan | undefined;
}
export interface Delay {
  readonly _tag: "Delay";
  readonly duration: DurationInput;
}
export type Action = Continue | Modify | Block | Mock | Pause | Delay;
export type Answer = Action | void;
export interface Interceptor {
  readonly name: string;
  readonly order?: number | undefined;
  readonly timeout?: DurationInput | undefined;
  readonly exactNumbers?: boolean | undefined;
  intercept: { (context: Context): Answer | Effect.Effect<Answer, unknown> | Promise<Answer> };
}
export const Continue: Continue;
export const Modify: (changes: Omit<Modify, "_tag">) => Modify;
export const Block: (reason: string) => Block;
export const Mock: (result: Mcp.Result) => Mock;
export const Pause: ({ timeout, detachAfter, ...options }?: PauseOptions) => Pause;
export const Delay: (duration: TimeSpan) => Delay;
export interface Api {
  readonly Continue: typeof Continue;
  readonly Modify: typeof Modify;
  readonly Block: typeof Block;
  readonly Mock: typeof Mock;
  readonly Pause: typeof Pause;
  readonly Delay: typeof Delay;
  readonly log: (message: string) => void;
}
export {};
}

declare module "released:signalbox/core/InterceptorChain" {
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import type { Interceptor } from "released:signalbox/core/Interceptor";
export interface Registration {
  replace: { (interceptors: ReadonlyArray<Interceptor>): Effect.Effect<void> };
}
export interface Service {
  register: { (interceptors: ReadonlyArray<Interceptor>): Effect.Effect<Registration, never, Scope.Scope> };
  current: { (): ReadonlyArray<Interceptor> };
}
const InterceptorChain_base: Context.TagClass<InterceptorChain, "signalbox/InterceptorChain", any>;
export class InterceptorChain extends InterceptorChain_base { static readonly Service: Service }
export const layerMemory: Layer.Layer<InterceptorChain>;
export const layer: (interceptors: ReadonlyArray<Interceptor>) => Layer.Layer<never, never, InterceptorChain>;
export {};
}

declare module "released:signalbox/core/Limits" {
import type * as Duration from "effect/Duration";
export interface Limits {
  readonly maxClients: number;
  readonly maxInFlight: number;
  readonly maxMessageBytes: number;
  readonly sessionIdleTimeout: Duration.DurationInput;
  readonly questionTimeout: Duration.DurationInput;
  readonly shutdownGrace: Duration.DurationInput;
}
export const defaults: Limits;
export {};
}

declare module "released:signalbox/core/McpHttpApp" {
import * as HttpApp from "@effect/platform/HttpApp";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import type { Identity } from "released:signalbox/core/Authenticator";
import { type HttpOptions } from "released:signalbox/core/Server";
import { Server } from "released:signalbox/core/Server";
export interface Options<E, R> extends HttpOptions {
  readonly principal?: Effect.Effect<string | Identity, E, R> | undefined;
}
export const make: <E = never, R = never>(options?: Options<E, R>) => Effect.Effect<HttpApp.Default<E, R>, never, Server | Scope.Scope>;
export interface WebHandler {
  readonly handler: (request: Request) => Promise<globalThis.Response>;
  readonly dispose: () => Promise<void>;
}
export const toWebHandler: <E>(server: Layer.Layer<Server, E>, options?: Options<never, never>) => WebHandler;
export {};
}

declare module "released:signalbox/core/Observer" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { Route } from "released:signalbox/core/Handler";
import type { Entry } from "released:signalbox/core/TapeRecorder";
export interface Observation {
  around?: { <A, E>(work: Effect.Effect<A, E>): Effect.Effect<A, E> };
  end: { (entry: Entry, route: Route | undefined): void };
}
export interface Service {
  begin: { (request: Mcp.Request, parent: Observation | undefined): Observation | undefined };
}
const Observer_base: Context.TagClass<Observer, "signalbox/Observer", any>;
export class Observer extends Observer_base { static readonly Service: Service }
export {};
}

declare module "released:signalbox/core/PauseController" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import type { JsonObject } from "released:dist/lib/shared/src/Json";
import * as Context from "effect/Context";
import type * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import type * as Stream from "effect/Stream";
import type * as Interceptor from "released:signalbox/core/Interceptor";
import type { CannotPause } from "released:dist/lib/core/src/internal/pauses/errors";
import type { InvalidDecision } from "released:dist/lib/core/src/internal/pauses/errors";
import type { NotWaiting } from "released:dist/lib/core/src/internal/pauses/errors";
import type { StoreError } from "released:dist/lib/core/src/StoreError";
export { MaxWaiting } from "released:dist/lib/core/src/internal/pauses/controller";
export { CannotPause } from "released:dist/lib/core/src/internal/pauses/errors";
export { InvalidDecision } from "released:dist/lib/core/src/internal/pauses/errors";
export { NotWaiting } from "released:dist/lib/core/src/internal/pauses/errors";
export type Decision = 
{
  readonly _tag: "Resume";
  readonly args?: JsonObject | undefined;
  readonly result?: Mcp.Result | undefined;
} | {
  readonly _tag: "Reject";
  readonly reason?: string | undefined;
} | {
  readonly _tag: "Mock";
  readonly result: Mcp.Result;
};
export type Status = "waiting" | "resumed" | "rejected" | "mocked" | "expired" | "cancelled" | "lost";
export interface Pause extends Interceptor.Context {
  readonly id: string;
  readonly rule: string;
  readonly reason: string | undefined;
  readonly project?: string | undefined;
  readonly target?: string | undefined;
  readonly inputSchema?: JsonObject | undefined;
  readonly outputSchema?: JsonObject | undefined;
  readonly createdAt: number;
  readonly expiresAt: number;
  readonly status: Status;
  readonly detached: boolean;
  readonly endedAt: number | undefined;
  readonly decision: Decision | undefined;
  readonly decidedBy: string | undefined;
}
export interface Request extends Pick<Pause, "project" | "target" | "inputSchema" | "outputSchema"> {
  readonly context: Interceptor.Context;
  readonly rule: string;
  readonly reason?: string | undefined;
  readonly timeout: Duration.DurationInput;
  readonly key?: string | undefined;
}
export interface Held {
  readonly id: string;
  readonly expiresAt: number;
  readonly rejoined: boolean;
  wait: { (leave?: Effect.Effect<unknown>): Effect.Effect<Pause, StoreError> };
}
export interface Filter {
  readonly principal?: string | undefined;
}
export interface Service {
  hold: { (request: Request): Effect.Effect<Held, CannotPause | StoreError, Scope.Scope> };
  waiting: { (filter?: Filter): Effect.Effect<ReadonlyArray<Pause>, StoreError> };
  ended: { (filter?: Filter & {
    readonly limit?: number | undefined;
  }): Effect.Effect<ReadonlyArray<Pause>, StoreError> };
  get: { (id: string, filter?: Filter): Effect.Effect<Pause | undefined, StoreError> };
  decide: { (id: string, decision: Decision, options: Filter & {
    readonly by: string;
    readonly force?: boolean | undefined;
  }): Effect.Effect<Pause, NotWaiting | InvalidDecision | StoreError> };
  readonly changes: Stream.Stream<void, StoreError>;
  redeem: { (nonce: string, expiresAt: number): Effect.Effect<boolean, StoreError> };
}
const PauseController_base: Context.TagClass<PauseController, "signalbox/PauseController", any>;
export class PauseController extends PauseController_base { static readonly Service: Service }
export const layerMemory: Layer.Layer<PauseController>;
export {};
}

declare module "released:signalbox/core/Prompt" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import { type JsonObject } from "released:dist/lib/shared/src/Json";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { Completers } from "released:signalbox/core/Completion";
export interface Prompt<R = never> {
  readonly definition: Mcp.Prompt;
  readonly complete: Completers<R>;
  get: { (args: JsonObject): Effect.Effect<Mcp.GetPromptResult, unknown, R> };
}
export interface Options<A, I, R, R2> extends Omit<Mcp.Prompt, "arguments"> {
  readonly parameters?: Schema.Schema<A, I>;
  readonly complete?: Completers<R2>;
  readonly failure?: Schema.Schema.AnyNoContext;
  readonly get: (args: NoInfer<A>) => Effect.Effect<string | Mcp.GetPromptResult, unknown, R>;
}
export const make: <A = JsonObject, I = JsonObject, R = never, R2 = never>(options: Options<A, I, R, R2>) => Prompt<R | R2>;
export {};
}

declare module "released:signalbox/core/Redaction" {
import type { Entry } from "released:signalbox/core/TapeRecorder";
export const placeholder: "[redacted]";
export interface Redaction {
  add: { (secrets: Iterable<string>): void };
  value: { <A>(value: A): A };
  entry: { (entry: Entry): Entry };
}
export const make: (secrets?: Iterable<string>) => Redaction;
export {};
}

declare module "released:signalbox/core/Replay" {
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Stream from "effect/Stream";
import * as Handler from "released:signalbox/core/Handler";
import type * as Tape from "released:signalbox/core/Tape";
export interface Options {
  readonly ignore?: ReadonlyArray<string> | undefined;
  readonly strict?: boolean | undefined;
  readonly root?: string | undefined;
  readonly onMiss?: ((message: string) => Effect.Effect<void>) | undefined;
}
export interface Service extends Handler.Service {
  readonly misses: Effect.Effect<ReadonlyArray<string>>;
}
const Replay_base: Context.TagClass<Replay, "signalbox/Replay", any>;
export class Replay extends Replay_base { static readonly Service: Service }
export const make: <E, R>(tape: Stream.Stream<Tape.Line, E, R>, options?: Options) => Effect.Effect<Service, E, R>;
export const layer: <E, R>(tape: Stream.Stream<Tape.Line, E, R>, options?: Options) => Layer.Layer<Handler.Handler | Replay, E, R>;
export {};
}

declare module "released:signalbox/core/Resource" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import { type Variables } from "released:dist/lib/protocol/src/UriTemplate";
import * as Effect from "effect/Effect";
import type * as Schema from "effect/Schema";
import type { Completers } from "released:signalbox/core/Completion";
export type { Variables };
export type Contents = string | Uint8Array | Mcp.ReadResourceResult;
export interface Resource<R = never> {
  readonly definition: Mcp.Resource;
  readonly read: Effect.Effect<Mcp.ReadResourceResult, unknown, R>;
}
export interface Template<R = never> {
  readonly definition: Mcp.ResourceTemplate;
  readonly complete: Completers<R>;
  match: { (uri: string): Effect.Effect<Mcp.ReadResourceResult, unknown, R> | undefined };
}
export const make: <R = never>(options: Mcp.Resource & {
  readonly failure?: Schema.Schema.AnyNoContext;
  readonly read: Effect.Effect<Contents, unknown, R>;
}) => Resource<R>;
export const template: <R = never, R2 = never>(options: Mcp.ResourceTemplate & {
  readonly complete?: Completers<R2>;
  readonly failure?: Schema.Schema.AnyNoContext;
  readonly read: (variables: Variables, uri: string) => Effect.Effect<Contents, unknown, R>;
}) => Template<R | R2>;
export {};
}

declare module "released:signalbox/core/Rules" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import type { JsonObject } from "released:dist/lib/shared/src/Json";
import type { TimeSpan } from "released:dist/lib/shared/src/TimeSpan";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Interceptor } from "released:signalbox/core/Interceptor";
import type { Message } from "released:signalbox/core/Interceptor";
import type { PauseOptions } from "released:signalbox/core/Interceptor";
import type { Phase } from "released:signalbox/core/Interceptor";
import * as InterceptorChain from "released:signalbox/core/InterceptorChain";
import type { InvalidRule } from "released:dist/lib/core/src/internal/rules/errors";
import type { Entry } from "released:signalbox/core/TapeRecorder";
export { InvalidRule } from "released:dist/lib/core/src/internal/rules/errors";
interface Common {
  readonly name: string;
  readonly when?: string | undefined;
  readonly method?: string | undefined;
  readonly phase?: Phase | undefined;
  readonly enabled?: boolean | undefined;
}
export interface Block extends Common {
  readonly action: "block";
  readonly reason?: string | undefined;
}
export interface Modify extends Common {
  readonly action: "modify";
  readonly args?: JsonObject | undefined;
  readonly params?: JsonObject | undefined;
  readonly result?: JsonObject | undefined;
  readonly notice?: string | false | undefined;
}
export interface Mock extends Common {
  readonly action: "mock";
  readonly result: Mcp.Result;
}
export interface Pause extends Common, PauseOptions {
  readonly action: "pause";
}
export interface Delay extends Common {
  readonly action: "delay";
  readonly duration: TimeSpan;
}
export interface Redact extends Common {
  readonly action: "redact";
  readonly patterns?: ReadonlyArray<string> | undefined;
  readonly fields?: ReadonlyArray<string> | undefined;
  readonly replacement?: string | undefined;
}
export interface Limit extends Common {
  readonly action: "limit";
  readonly max: number;
  readonly per: TimeSpan;
  readonly reason?: string | undefined;
}
export type Rule = Block | Modify | Mock | Pause | Delay | Redact | Limit;
export const compile: (rules: ReadonlyArray<Rule>) => Effect.Effect<ReadonlyArray<Interceptor>, InvalidRule>;
export const layer: (rules: ReadonlyArray<Rule>) => Layer.Layer<never, InvalidRule, InterceptorChain.InterceptorChain>;
export interface Verdict {
  readonly rule: string;
  readonly phase: Phase;
  readonly action: Rule["action"] | "fail";
  readonly reason: string | undefined;
  readonly message: Message | undefined;
}
export const rehearse: (rules: ReadonlyArray<Rule>) => Effect.Effect<(entry: Entry) => ReadonlyArray<Verdict>, InvalidRule>;
export {};
}

declare module "released:signalbox/core/Server" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import * as Revision from "released:signalbox/protocol/Revision";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import { type Identity } from "released:signalbox/core/Authenticator";
import type { Connection } from "released:signalbox/core/Connection";
import { Handler } from "released:signalbox/core/Handler";
import type { GuardOptions } from "released:dist/lib/core/src/internal/http/guard";
import { type LimitOptions } from "released:dist/lib/core/src/internal/server/limits";
import type { Limits } from "released:signalbox/core/Limits";
import type { Services } from "released:signalbox/core/Services";
export interface Options extends Mcp.Implementation {
  readonly limits?: LimitOptions | undefined;
  readonly revisions?: ReadonlyArray<Revision.Revision> | undefined;
}
export type HttpOptions = GuardOptions;
export interface Load {
  readonly clients: number;
  readonly inFlight: number;
  readonly isStopping: boolean;
}
export interface Service {
  readonly limits: Limits;
  readonly load: Effect.Effect<Load>;
  serve: { (connection: Connection, principal?: string | Identity): Effect.Effect<void> };
  readonly drain: Effect.Effect<void>;
}
const Server_base: Context.TagClass<Server, "signalbox/Server", any>;
export class Server extends Server_base { static readonly Service: Service }
export const make: (options: Options) => Effect.Effect<Service, never, Handler | Services | Scope.Scope>;
export const layer: (options: Options) => Layer.Layer<Server, never, Handler | Services>;
export {};
}

declare module "released:signalbox/core/Services" {
import * as Layer from "effect/Layer";
import * as EventTracker from "released:signalbox/core/EventTracker";
import * as InterceptorChain from "released:signalbox/core/InterceptorChain";
import * as PauseController from "released:signalbox/core/PauseController";
import * as SessionManager from "released:signalbox/core/SessionManager";
import * as SigningKey from "released:signalbox/core/SigningKey";
export type Services = SessionManager.SessionManager | InterceptorChain.InterceptorChain | PauseController.PauseController | EventTracker.EventTracker | SigningKey.SigningKey;
export const layerMemory: Layer.Layer<Services>;
export {};
}

declare module "released:signalbox/core/SessionManager" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import type { Transport } from "released:signalbox/core/Call";
import type { StoreError } from "released:dist/lib/core/src/StoreError";
export interface Session {
  readonly id: string;
  readonly principal: string;
  readonly transport: Transport;
  readonly revision: string;
  readonly client?: Mcp.Implementation | undefined;
  readonly server?: string | undefined;
  readonly capabilities: Mcp.ClientCapabilities;
  readonly logLevel?: Mcp.LogLevel | undefined;
  readonly subscriptions: ReadonlyArray<string>;
  readonly createdAt: number;
  readonly lastActiveAt: number;
  readonly expiresAt: number;
}
export type Settings = Partial<Pick<Session, "logLevel" | "subscriptions">>;
export interface Relay {
  readonly session: string;
  readonly text: string;
}
export interface Service {
  create: { (session: Session): Effect.Effect<void, StoreError> };
  get: { (id: string): Effect.Effect<Session | undefined, StoreError> };
  update: { (id: string, settings: Settings): Effect.Effect<void, StoreError> };
  touch: { (ids: ReadonlyArray<string>, expiresAt: number): Effect.Effect<void, StoreError> };
  remove: { (id: string): Effect.Effect<void, StoreError> };
  list: { (filter?: {
    readonly principal?: string | undefined;
  }): Effect.Effect<ReadonlyArray<Session>, StoreError> };
  readonly expire: Effect.Effect<ReadonlyArray<string>, StoreError>;
  relay: { (message: Relay): Effect.Effect<void, StoreError> };
  onRelay: { (listener: (message: Relay) => Effect.Effect<void>): Effect.Effect<void, never, Scope.Scope> };
}
const SessionManager_base: Context.TagClass<SessionManager, "signalbox/SessionManager", any>;
export class SessionManager extends SessionManager_base { static readonly Service: Service }
export const layerMemory: Layer.Layer<SessionManager>;
export {};
}

declare module "released:signalbox/core/SigningKey" {
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Redacted from "effect/Redacted";
import type { StoreError } from "released:dist/lib/core/src/StoreError";
export interface Service {
  readonly bytes: Effect.Effect<Redacted.Redacted<Uint8Array>, StoreError>;
}
const SigningKey_base: Context.TagClass<SigningKey, "signalbox/SigningKey", any>;
export class SigningKey extends SigningKey_base { static readonly Service: Service }
export const layerMemory: Layer.Layer<SigningKey>;
export {};
}

declare module "released:signalbox/core/Tape" {
import * as Stream from "effect/Stream";
import { type Line } from "released:dist/lib/core/src/internal/tape/decode";
import { type TapeError } from "released:dist/lib/core/src/internal/tape/decode";
import { type Options } from "released:dist/lib/core/src/internal/tape/encode";
import * as Redaction from "released:signalbox/core/Redaction";
import type { Entry } from "released:signalbox/core/TapeRecorder";
export { type Line } from "released:dist/lib/core/src/internal/tape/decode";
export { TapeError } from "released:dist/lib/core/src/internal/tape/decode";
export { type Options } from "released:dist/lib/core/src/internal/tape/encode";
export { version } from "released:dist/lib/core/src/internal/tape/encode";
export { type Finding } from "released:dist/lib/core/src/TapeVerifier";
export { type Report } from "released:dist/lib/core/src/TapeVerifier";
export { type VerifyOptions } from "released:dist/lib/core/src/TapeVerifier";
export { verify } from "released:dist/lib/core/src/TapeVerifier";
export const encode: <E, R>(entries: Stream.Stream<Entry, E, R>, options?: Options) => Stream.Stream<string, E, R>;
export interface ExportOptions extends Options {
  readonly redaction?: Redaction.Redaction | false | undefined;
}
export const fromEntries: <E, R>(entries: Stream.Stream<Entry, E, R>, options?: ExportOptions) => Stream.Stream<string, E, R>;
export const decode: (text: string, name?: string) => Stream.Stream<Line, TapeError>;
export const entries: <E, R>(lines: Stream.Stream<Line, E, R>) => Stream.Stream<Entry, E, R>;
export {};
}

declare module "released:signalbox/core/TapeRecorder" {
import type * as Mcp from "released:signalbox/protocol/Mcp";
import type { ErrorObject } from "released:signalbox/protocol/McpError";
import type { JsonObject } from "released:dist/lib/shared/src/Json";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Origin } from "released:signalbox/core/Call";
import type { Transport } from "released:signalbox/core/Call";
import type { Direction } from "released:signalbox/core/Interceptor";
import type { Phase } from "released:signalbox/core/Interceptor";
export interface Decision {
  readonly rule: string;
  readonly phase: Phase;
  readonly action: "modify" | "block" | "mock" | "pause" | "delay" | "fail";
  readonly reason?: string | undefined;
  readonly pause?: {
    readonly id: string;
    readonly outcome: string;
    readonly by?: string | undefined;
  } | undefined;
}
export type Outcome = "ok" | "error" | "blocked" | "mocked" | "paused" | "cancelled";
export interface Answer {
  readonly result?: Mcp.Result | undefined;
  readonly error?: ErrorObject | undefined;
}
export interface Entry extends Answer {
  readonly id: string;
  readonly parent: string | undefined;
  readonly kind: "call" | "notification";
  readonly frame: number;
  readonly at: number;
  readonly durationMs: number;
  readonly direction: Direction;
  readonly principal: string;
  readonly session: string | undefined;
  readonly transport: Transport;
  readonly client: string | undefined;
  readonly origin: Origin;
  readonly method: string;
  readonly server: string | undefined;
  readonly tool: string | undefined;
  readonly readOnly: boolean;
  readonly params: JsonObject;
  readonly modifiedParams: JsonObject | undefined;
  readonly originalAnswer: Answer | undefined;
  readonly outcome: Outcome;
  readonly decisions: ReadonlyArray<Decision>;
}
export interface Service {
  record: { (entry: Entry): Effect.Effect<void> };
  readonly flush: Effect.Effect<void>;
}
const TapeRecorder_base: Context.TagClass<TapeRecorder, "signalbox/TapeRecorder", any>;
export class TapeRecorder extends TapeRecorder_base { static readonly Service: Service }
const Recorded_base: Context.TagClass<Recorded, "signalbox/TapeRecorder/Recorded", any>;
export class Recorded extends Recorded_base { static readonly Service: {
  readonly entries: Effect.Effect<ReadonlyArray<Entry>>;
} }
export const layerMemory: Layer.Layer<TapeRecorder | Recorded>;
export {};
}

declare module "released:signalbox/core/TokenStore" {
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Schema from "effect/Schema";
import type { StoreError } from "released:dist/lib/core/src/StoreError";
export const Grant: Schema.Struct<{
  issuer: typeof Schema.String;
  tokenEndpoint: typeof Schema.String;
  resource: typeof Schema.String;
  client: Schema.Struct<{
    id: typeof Schema.String;
    secret: Schema.optional<Schema.Redacted<typeof Schema.String>>;
    authMethod: typeof Schema.String;
    redirectUri: Schema.optional<typeof Schema.String>;
  }>;
  scopes: Schema.Array$<typeof Schema.String>;
  accessToken: Schema.Redacted<typeof Schema.String>;
  refreshToken: Schema.optional<Schema.Redacted<typeof Schema.String>>;
  renewAt: Schema.optional<typeof Schema.Number>;
}>;
export type Grant = typeof Grant.Type;
export interface Service {
  get: { (server: string): Effect.Effect<Grant | undefined, StoreError> };
  set: { (server: string, grant: Grant): Effect.Effect<void, StoreError> };
  remove: { (server: string): Effect.Effect<void, StoreError> };
  exclusively: { <A, E>(server: string, renewal: Effect.Effect<A, E>): Effect.Effect<A, E | StoreError> };
}
const TokenStore_base: Context.TagClass<TokenStore, "signalbox/TokenStore", any>;
export class TokenStore extends TokenStore_base { static readonly Service: Service }
export const layerMemory: Layer.Layer<TokenStore>;
export {};
}

declare module "released:signalbox/core/Tool" {
import * as Mcp from "released:signalbox/protocol/Mcp";
import { type JsonObject } from "released:dist/lib/shared/src/Json";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
export interface Tool<R = never> {
  readonly definition: Mcp.Tool;
  call: { (args: JsonObject): Effect.Effect<Mcp.Result, unknown, R> };
}
export interface Typed<R, _Args, _Output, _Failure> extends Tool<R> {
}
export type Reply = string | Mcp.CallToolResult;
type About = Omit<Mcp.Tool, "inputSchema" | "outputSchema">;
interface Options<A, I, O, OI, F, FI, R> extends About {
  readonly parameters?: Schema.Schema<A, I>;
  readonly output?: Schema.Schema<O, OI>;
  readonly failure?: Schema.Schema<F, FI>;
  readonly run: (args: NoInfer<A>) => Effect.Effect<NoInfer<O>, unknown, R>;
}
export function make<O, OI, A = JsonObject, I = JsonObject, R = never, F = never, FI = never>(options: Options<A, I, O, OI, F, FI, R> & {
  readonly output: Schema.Schema<O, OI>;
}): Typed<R, A, O, F>;
export function make<A = JsonObject, I = JsonObject, R = never, F = never, FI = never>(options: Options<A, I, Reply, never, F, FI, R> & {
  readonly output?: never;
}): Typed<R, A, Reply, F>;
export function make<A = JsonObject, I = JsonObject, R = never, F = never, FI = never, O = Reply, OI = unknown>(options: Options<A, I, O, OI, F, FI, R>): Typed<R, A, O, F>;
export const fromJsonSchema: <R = never>(options: Mcp.Tool & {
  readonly failure?: Schema.Schema.AnyNoContext;
  readonly run: (args: JsonObject) => Effect.Effect<Reply, unknown, R>;
}) => Tool<R>;
export {};
}

declare module "released:signalbox/core/Toolbox" {
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { Call } from "released:signalbox/core/Call";
import * as Handler from "released:signalbox/core/Handler";
import { type Contents as AnyContents } from "released:dist/lib/core/src/internal/toolbox/Registry";
import type { Prompt } from "released:signalbox/core/Prompt";
import type { Resource } from "released:signalbox/core/Resource";
import type { Template } from "released:signalbox/core/Resource";
import type { Tool } from "released:signalbox/core/Tool";
export type Contents<R = never> = AnyContents<R>;
export interface Options<R> extends Contents<R> {
  readonly instructions?: string | undefined;
  readonly pageSize?: number | undefined;
}
export interface Service extends Handler.Service {
  update: { (change: (current: Contents<Call | Toolbox>) => Contents<Call | Toolbox>): Effect.Effect<void> };
  resourceUpdated: { (uri: string): Effect.Effect<void> };
}
const Toolbox_base: Context.TagClass<Toolbox, "signalbox/Toolbox", any>;
export class Toolbox extends Toolbox_base { static readonly Service: Service }
type Needs<Item> = Item extends Tool<infer R> | Prompt<infer R> | Resource<infer R> | Template<infer R> ? R : never;
export type Requirements<Given extends Contents<unknown>> = Exclude<Needs<NonNullable<Given[keyof Given & keyof Contents]>[number]>, Call | Toolbox>;
type Exactly<Given> = Given & {
  readonly [Key in Exclude<keyof Given, keyof Options<unknown>>]: never;
};
export const make: <const Given extends Options<unknown>>(options: Exactly<Given>) => Effect.Effect<Service, never, Requirements<Given>>;
export const layer: <const Given extends Options<unknown>>(options: Exactly<Given>) => Layer.Layer<Toolbox | Handler.Handler, never, Requirements<Given>>;
export {};
}

declare module "released:signalbox/gateway" {
export * as Gateway from "released:signalbox/gateway/Gateway";
export type { Health } from "released:dist/lib/gateway/src/Health";
export type { Program } from "released:dist/lib/gateway/src/Upstream";
export type { Remote } from "released:dist/lib/gateway/src/Upstream";
export type { SignIn } from "released:dist/lib/gateway/src/Upstream";
export type { Upstream } from "released:dist/lib/gateway/src/Upstream";
export {};
}

declare module "released:signalbox/gateway/Gateway" {
import * as Handler from "released:signalbox/core/Handler";
import * as TimeSpan from "released:dist/lib/shared/src/TimeSpan";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import type { Health } from "released:dist/lib/gateway/src/Health";
import type { Upstream } from "released:dist/lib/gateway/src/Upstream";
export interface Settings {
  readonly upstreams: ReadonlyArray<Upstream>;
  readonly findTools?: boolean | undefined;
  readonly listWait?: TimeSpan.TimeSpan | undefined;
}
export interface Options extends Settings {
  readonly front?: boolean | undefined;
  readonly maxMessageBytes?: number | undefined;
}
export interface Service extends Handler.Service {
  configure: { (settings: Settings): Effect.Effect<void> };
  readonly health: Effect.Effect<ReadonlyArray<Health>>;
  readonly check: Effect.Effect<ReadonlyArray<Health>>;
}
const Gateway_base: Context.TagClass<Gateway, "signalbox/Gateway", any>;
export class Gateway extends Gateway_base { static readonly Service: Service }
export const make: (options: Options) => Effect.Effect<Service, never, Scope.Scope>;
export const layer: (options: Options) => Layer.Layer<Gateway | Handler.Handler>;
export {};
}

declare module "released:signalbox/models" {
export * as Adapter from "released:signalbox/models/Adapter";
export * as Blueprint from "released:signalbox/models/Blueprint";
export * as Capabilities from "released:signalbox/models/Capabilities";
export * as Catalogue from "released:signalbox/models/Catalogue";
export * as Consult from "released:signalbox/models/Consult";
export * as Conversations from "released:signalbox/models/Conversations";
export type { CustomModel } from "released:dist/lib/models/src/CustomModel";
export * as FileAccess from "released:signalbox/models/FileAccess";
export * as FileIndex from "released:signalbox/models/FileIndex";
export * as Jobs from "released:signalbox/models/Jobs";
export * as Ledger from "released:signalbox/models/Ledger";
export * as Message from "released:signalbox/models/Message";
export * as ModelError from "released:signalbox/models/ModelError";
export * as ModelTools from "released:signalbox/models/ModelTools";
export * as Parameters from "released:signalbox/models/Parameters";
export * as Providers from "released:signalbox/models/Providers";
export * as Route from "released:signalbox/models/Route";
export * as ToolDispatcher from "released:signalbox/models/ToolDispatcher";
export * as ToolLoop from "released:signalbox/models/ToolLoop";
export * as Usage from "released:signalbox/models/Usage";
export {};
}

declare module "released:signalbox/models/Adapter" {
import * as TimeSpan from "released:dist/lib/shared/src/TimeSpan";
import type * as Effect from "effect/Effect";
import type * as Schema from "effect/Schema";
import type { Blueprint } from "released:signalbox/models/Blueprint";
import type { Capabilities } from "released:signalbox/models/Capabilities";
import type { AssistantMessage } from "released:signalbox/models/Message";
import type { Citation } from "released:signalbox/models/Message";
import type { Message } from "released:signalbox/models/Message";
import type { ToolMessage } from "released:signalbox/models/Message";
import type { AdapterError } from "released:signalbox/models/ModelError";
import type { ProviderError } from "released:signalbox/models/ModelError";
import type { ForAdapter } from "released:signalbox/models/Parameters";
import type { ToolDispatcher } from "released:signalbox/models/ToolDispatcher";
import type { Usage } from "released:signalbox/models/Usage";
export interface Prompt {
  readonly system: string;
  readonly messages: ReadonlyArray<Message>;
}
export interface Background {
  readonly resume: string | undefined;
  readonly started: (id: string) => Effect.Effect<void>;
  readonly leaving?: (() => boolean) | undefined;
}
export interface CallContext<C extends Capabilities = Capabilities> {
  readonly model: Blueprint<C>;
  readonly cacheKey: string;
  readonly session?: Readonly<Record<string, unknown>> | undefined;
  readonly progress: (message: string) => Effect.Effect<void>;
  readonly billed: (usage: Usage, message?: AssistantMessage) => Effect.Effect<void>;
  readonly background?: Background | undefined;
}
export type StopReason = "stop" | "length" | "refusal" | "other";
export interface Reply {
  readonly text: string;
  readonly stopReason: StopReason;
  readonly stopDetail?: string | undefined;
  readonly usage: Usage;
  readonly messages?: ReadonlyArray<AssistantMessage | ToolMessage> | undefined;
  readonly citations?: ReadonlyArray<Citation> | undefined;
  readonly notices?: ReadonlyArray<string> | undefined;
}
export interface ImageLimits {
  readonly each?: number | undefined;
  readonly together?: number | undefined;
  readonly count?: number | undefined;
  readonly side?: number | undefined;
  readonly sideOfMany?: {
    readonly above: number;
    readonly side: number;
  } | undefined;
}
export interface Adapter<P = unknown, C extends Capabilities = Capabilities> {
  readonly provider: string;
  readonly parameters: Schema.Schema.AnyNoContext;
  readonly capabilities: C;
  readonly models: ReadonlyArray<Blueprint<C>>;
  readonly discover?: Effect.Effect<ReadonlyArray<Blueprint<C>>, ProviderError> | undefined;
  readonly missing?: string | undefined;
  readonly local?: boolean | undefined;
  readonly imageLimits?: ImageLimits | undefined;
  validate?: { (params: ForAdapter<P>, model: Blueprint<C>): string | undefined };
  cancel?: { (run: string): Effect.Effect<void> };
  generate: { (prompt: Prompt, params: ForAdapter<P>, context: CallContext<C>, dispatcher: ToolDispatcher): Effect.Effect<Reply, AdapterError> };
}
export const make: <P, I, C extends Capabilities>(adapter: Omit<Adapter<NoInfer<P>, C>, "parameters" | "models"> & {
  readonly parameters: Schema.Schema<P, I>;
  readonly models: ReadonlyArray<Omit<Blueprint<C>, "timeout"> & {
    readonly timeout: TimeSpan.TimeSpan;
  }>;
}) => Adapter<P, C>;
export {};
}

declare module "released:signalbox/models/Blueprint" {
import type * as Duration from "effect/Duration";
import type { Capabilities } from "released:signalbox/models/Capabilities";
export interface Price {
  readonly input: number;
  readonly output: number;
  readonly cachedInput?: number | undefined;
  readonly cacheWrite?: number | undefined;
  readonly long?: (Omit<Price, "long"> & {
    readonly above: number;
  }) | undefined;
}
export interface Blueprint<C extends Capabilities = Capabilities> {
  readonly id: string;
  readonly apiName?: string | undefined;
  readonly description: string;
  readonly capabilities: C;
  readonly timeout: Duration.DurationInput;
  readonly price?: Price | undefined;
  readonly priceChanges?: ReadonlyArray<Price & {
    readonly from: string;
  }> | undefined;
  readonly shutdown?: string | undefined;
  readonly defaults?: Readonly<Record<string, unknown>> | undefined;
}
export const apiName: (blueprint: Blueprint) => string;
export {};
}

declare module "released:signalbox/models/Capabilities" {
export const efforts: readonly ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
export type Effort = (typeof efforts)[number];
export interface Capabilities {
  readonly contextWindow: number;
  readonly maxOutputTokens: number;
  readonly supportsTemperature: boolean;
  readonly supportsReasoningEffort: boolean;
  readonly reasoningEfforts: ReadonlyArray<Effort>;
  readonly supportsMaxTokens: boolean;
  readonly supportsImages: boolean;
  readonly supportsStructuredOutput: boolean;
  readonly supportsWebSearch: boolean;
  readonly supportsTools: boolean;
}
export type NameOf<C, Value> = {
  [K in keyof C]-?: C[K] extends Value ? K : never;
}[keyof C] & string;
export const textOnly: Capabilities;
export const reasoning: (...levels: ReadonlyArray<Effort>) => Pick<Capabilities, "supportsReasoningEffort" | "reasoningEfforts">;
export {};
}

declare module "released:signalbox/models/Catalogue" {
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Adapter } from "released:signalbox/models/Adapter";
import type { Blueprint } from "released:signalbox/models/Blueprint";
import type { CustomModel } from "released:dist/lib/models/src/CustomModel";
import type { InvalidBlueprint } from "released:signalbox/models/ModelError";
import type { NotConfigured } from "released:signalbox/models/ModelError";
import type { UnknownModel } from "released:signalbox/models/ModelError";
export interface Model {
  readonly adapter: Adapter;
  readonly blueprint: Blueprint;
}
export interface Provider {
  readonly adapter: Adapter;
  readonly models: ReadonlyArray<Model>;
  readonly problem?: string | undefined;
}
export interface Options {
  readonly default?: string | undefined;
  readonly tools?: ReadonlyArray<string> | "all" | undefined;
  readonly custom?: Readonly<Record<string, CustomModel>> | undefined;
}
export interface Service {
  readonly register: (adapter: Adapter) => Effect.Effect<void, InvalidBlueprint>;
  readonly adapters: Effect.Effect<ReadonlyArray<Adapter>>;
  readonly providers: Effect.Effect<ReadonlyArray<Provider>>;
  readonly resolve: (id?: string, provider?: string) => Effect.Effect<Model, UnknownModel | NotConfigured>;
}
const Catalogue_base: Context.TagClass<Catalogue, "signalbox/Catalogue", any>;
export class Catalogue extends Catalogue_base { static readonly Service: Service }
export const layer: (options?: Options) => Layer.Layer<Catalogue>;
export const layerAdapter: <E, R>(adapters: Effect.Effect<Adapter | ReadonlyArray<Adapter>, E, R>) => Layer.Layer<never, E | InvalidBlueprint, R | Catalogue>;
export {};
}

declare module "released:signalbox/models/Consult" {
import { Call } from "released:signalbox/core/Call";
import { InputRequired } from "released:signalbox/core/Input";
import type { JsonObject } from "released:dist/lib/shared/src/Json";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Schema from "effect/Schema";
import type { StopReason } from "released:signalbox/models/Adapter";
import { Catalogue } from "released:signalbox/models/Catalogue";
import { Conversations } from "released:signalbox/models/Conversations";
import type * as Consultation from "released:dist/lib/models/src/internal/consult/Consultation";
import { Ledger } from "released:signalbox/models/Ledger";
import type { Citation } from "released:signalbox/models/Message";
import type * as Parameters from "released:signalbox/models/Parameters";
import type { Usage } from "released:signalbox/models/Usage";
export type Options = Omit<Consultation.Options, "review">;
export interface Question<A = undefined, I = A> extends Omit<typeof Parameters.Common.Type, "dry_run" | "structured_output_schema"> {
  readonly model?: string | undefined;
  readonly output?: Schema.Schema<A, I> | undefined;
  readonly parameters?: JsonObject | undefined;
}
export interface Answer<A = undefined> {
  readonly text: string;
  readonly data: A;
  readonly model: string;
  readonly sessionId: string;
  readonly stopReason: StopReason;
  readonly usage: Usage;
  readonly cost?: number | undefined;
  readonly citations: ReadonlyArray<Citation>;
  readonly notices: ReadonlyArray<string>;
}
const ConsultError_base: Schema.TaggedErrorClass<ConsultError, "ConsultError", {
  readonly _tag: Schema.tag<"ConsultError">;
} & {
  reason: Schema.Literal<["Invalid", "Blocked", "OverBudget", "Failed"]>;
  message: typeof Schema.String;
}>;
export class ConsultError extends ConsultError_base {
}
export interface Service {
  ask: { <A = undefined, I = A>(question: Question<A, I>): Effect.Effect<Answer<A>, ConsultError | InputRequired, Call> };
}
const Consult_base: Context.TagClass<Consult, "signalbox/Consult", any>;
export class Consult extends Consult_base { static readonly Service: Service }
export const ask: <A = undefined, I = A>(question: Question<A, I>) => Effect.Effect<Answer<A>, ConsultError | InputRequired, Consult | Call>;
export const layer: (options: Options) => Layer.Layer<Consult, never, Catalogue | Conversations | Ledger>;
export {};
}

declare module "released:signalbox/models/Conversations" {
import type { StoreError } from "released:dist/lib/core/src/StoreError";
import type { TimeSpan } from "released:dist/lib/shared/src/TimeSpan";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Schema from "effect/Schema";
export interface Key {
  readonly principal: string;
  readonly project: string;
  readonly id: string;
}
export const Turn: Schema.Struct<{
  at: typeof Schema.Number;
  provider: typeof Schema.String;
  model: typeof Schema.String;
  messages: Schema.Array$<Schema.Union<[Schema.Struct<{
    role: Schema.Literal<["user"]>;
    parts: Schema.Array$<Schema.Union<[Schema.Struct<{
      type: Schema.Literal<["text"]>;
      text: typeof Schema.String;
    }>, Schema.Struct<{
      type: Schema.Literal<["file"]>;
      path: typeof Schema.String;
      hash: typeof Schema.String;
      lines: Schema.optional<Schema.Array$<Schema.Tuple2<typeof Schema.Number, typeof Schema.Number>>>;
      text: typeof Schema.String;
    }>, Schema.Struct<{
      type: Schema.Literal<["image"]>;
      mediaType: typeof Schema.String;
      data: typeof Schema.String;
      path: Schema.optional<typeof Schema.String>;
    }>]>>;
  }>, Schema.Struct<{
    role: Schema.Literal<["assistant"]>;
    text: typeof Schema.String;
    toolCalls: Schema.Array$<Schema.Struct<{
      id: typeof Schema.String;
      name: typeof Schema.String;
      arguments: typeof Schema.Unknown;
    }>>;
    replay: Schema.optional<Schema.Struct<{
      provider: typeof Schema.String;
      model: typeof Schema.String;
      data: typeof Schema.Unknown;
    }>>;
  }>, Schema.Struct<{
    role: Schema.Literal<["tool"]>;
    results: Schema.Array$<Schema.Struct<{
      callId: typeof Schema.String;
      name: typeof Schema.String;
      text: typeof Schema.String;
      isError: typeof Schema.Boolean;
    }>>;
  }>]>>;
  receipt: Schema.optional<Schema.Struct<{
    change: Schema.optional<Schema.Struct<{
      label: typeof Schema.String;
      files: Schema.Struct<{
        count: typeof Schema.Number;
        paths: Schema.Array$<typeof Schema.String>;
        folders: Schema.optional<Schema.Array$<Schema.Struct<{
          path: typeof Schema.String;
          count: typeof Schema.Number;
        }>>>;
        more: Schema.optional<typeof Schema.Number>;
      }>;
      added: typeof Schema.Number;
      removed: typeof Schema.Number;
      leftOut: Schema.optional<Schema.Struct<{
        count: typeof Schema.Number;
        paths: Schema.Array$<typeof Schema.String>;
        folders: Schema.optional<Schema.Array$<Schema.Struct<{
          path: typeof Schema.String;
          count: typeof Schema.Number;
        }>>>;
        more: Schema.optional<typeof Schema.Number>;
      }>>;
    }>>;
    onServer: Schema.optional<typeof Schema.Boolean>;
    sent: Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
    }>;
    excerpts: Schema.optional<Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
      lines: Schema.Record$<typeof Schema.String, typeof Schema.String>;
    }>>;
    unchanged: Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
    }>;
    searchable: Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
    }>;
    consulted: Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
      lines: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.String>>;
    }>;
    glimpsed: Schema.optional<Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
    }>>;
    withheld: Schema.Array$<Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
      reason: typeof Schema.String;
      diff: Schema.optional<typeof Schema.String>;
    }>>;
    notes: Schema.optional<Schema.Array$<Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
      note: typeof Schema.String;
    }>>>;
  }>>;
  longReceipt: Schema.optional<Schema.Struct<{
    change: Schema.optional<Schema.Struct<{
      label: typeof Schema.String;
      files: Schema.Struct<{
        count: typeof Schema.Number;
        paths: Schema.Array$<typeof Schema.String>;
        folders: Schema.optional<Schema.Array$<Schema.Struct<{
          path: typeof Schema.String;
          count: typeof Schema.Number;
        }>>>;
        more: Schema.optional<typeof Schema.Number>;
      }>;
      added: typeof Schema.Number;
      removed: typeof Schema.Number;
      leftOut: Schema.optional<Schema.Struct<{
        count: typeof Schema.Number;
        paths: Schema.Array$<typeof Schema.String>;
        folders: Schema.optional<Schema.Array$<Schema.Struct<{
          path: typeof Schema.String;
          count: typeof Schema.Number;
        }>>>;
        more: Schema.optional<typeof Schema.Number>;
      }>>;
    }>>;
    onServer: Schema.optional<typeof Schema.Boolean>;
    sent: Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
    }>;
    excerpts: Schema.optional<Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
      lines: Schema.Record$<typeof Schema.String, typeof Schema.String>;
    }>>;
    unchanged: Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
    }>;
    searchable: Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
    }>;
    consulted: Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
      lines: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.String>>;
    }>;
    glimpsed: Schema.optional<Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
    }>>;
    withheld: Schema.Array$<Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
      reason: typeof Schema.String;
      diff: Schema.optional<typeof Schema.String>;
    }>>;
    notes: Schema.optional<Schema.Array$<Schema.Struct<{
      count: typeof Schema.Number;
      paths: Schema.Array$<typeof Schema.String>;
      folders: Schema.optional<Schema.Array$<Schema.Struct<{
        path: typeof Schema.String;
        count: typeof Schema.Number;
      }>>>;
      more: Schema.optional<typeof Schema.Number>;
      note: typeof Schema.String;
    }>>>;
  }>>;
  trail: Schema.optional<Schema.Struct<{
    attachments: Schema.Array$<Schema.Struct<{
      path: typeof Schema.String;
      glob: Schema.optional<typeof Schema.String>;
      except: Schema.optional<Schema.Array$<typeof Schema.String>>;
      lines: Schema.optional<Schema.Array$<Schema.Tuple2<typeof Schema.Number, typeof Schema.Number>>>;
      priority: Schema.optional<typeof Schema.Boolean>;
    }>>;
    comparison: Schema.optional<Schema.Struct<{
      top: typeof Schema.String;
      label: typeof Schema.String;
      base: Schema.optional<typeof Schema.String>;
      side: typeof Schema.String;
    }>>;
    roots: Schema.Array$<typeof Schema.String>;
    exposed: Schema.Array$<typeof Schema.String>;
    cut: Schema.Struct<{
      dropped: typeof Schema.Number;
      lean: typeof Schema.Number;
    }>;
  }>>;
  stopReason: Schema.optional<Schema.Literal<["length", "other"]>>;
  references: Schema.optional<Schema.Array$<Schema.Struct<{
    path: typeof Schema.String;
    line: typeof Schema.Number;
    status: Schema.Literal<["shown", "unseen", "missing"]>;
  }>>>;
  findings: Schema.optional<Schema.Array$<Schema.Struct<{
    path: typeof Schema.String;
    line: typeof Schema.Number;
    severity: Schema.Literal<["critical", "high", "medium", "low"]>;
    title: typeof Schema.String;
    detail: typeof Schema.String;
    status: Schema.Literal<["shown", "unseen", "missing"]>;
    why: Schema.optional<typeof Schema.String>;
    models: Schema.Array$<typeof Schema.String>;
    others: Schema.optional<Schema.Array$<Schema.Struct<{
      path: typeof Schema.String;
      line: typeof Schema.Number;
      severity: Schema.Literal<["critical", "high", "medium", "low"]>;
      title: typeof Schema.String;
      detail: typeof Schema.String;
      status: Schema.Literal<["shown", "unseen", "missing"]>;
      why: Schema.optional<typeof Schema.String>;
      model: typeof Schema.String;
    }>>>;
  }>>>;
  basis: Schema.optional<Schema.Struct<{
    id: typeof Schema.String;
    turns: typeof Schema.Number;
  }>>;
  usage: Schema.Struct<{
    inputTokens: typeof Schema.Number;
    cachedInputTokens: typeof Schema.Number;
    cacheWriteTokens: Schema.optional<typeof Schema.Number>;
    outputTokens: typeof Schema.Number;
    reasoningTokens: typeof Schema.Number;
  }>;
  cost: Schema.optional<typeof Schema.Number>;
  estimated: Schema.optional<typeof Schema.Boolean>;
}>;
export type Turn = typeof Turn.Type;
export interface Summary extends Key {
  readonly title: string;
  readonly model: string;
  readonly turns: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cost: number;
  readonly createdAt: number;
  readonly updatedAt: number;
}
export interface Filter {
  readonly principal?: string | undefined;
  readonly project?: string | undefined;
  readonly id?: string | undefined;
  readonly search?: string | undefined;
  readonly limit?: number | undefined;
}
export interface Held {
  readonly turns: ReadonlyArray<Turn>;
  readonly append: (turn: Turn) => Effect.Effect<void, StoreError>;
}
export interface Service {
  exclusive: { <A, E, R>(key: Key, use: (held: Held) => Effect.Effect<A, E, R>): Effect.Effect<A, E | StoreError, R> };
  read: { (key: Key): Effect.Effect<ReadonlyArray<Turn>, StoreError> };
  list: { (filter: Filter): Effect.Effect<ReadonlyArray<Summary>, StoreError> };
  remove: { (key: Key): Effect.Effect<boolean, StoreError> };
}
const Conversations_base: Context.TagClass<Conversations, "signalbox/Conversations", any>;
export class Conversations extends Conversations_base { static readonly Service: Service }
export interface Options {
  readonly keep?: TimeSpan | undefined;
}
export const layerMemoryWith: (options: Options) => Layer.Layer<Conversations>;
export const layerMemory: Layer.Layer<Conversations>;
export {};
}

declare module "released:signalbox/models/FileAccess" {
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
export interface Restriction {
  readonly paths: ReadonlyArray<string>;
  readonly only: ReadonlyArray<string>;
}
export interface Options {
  readonly roots: ReadonlyArray<string>;
  readonly remote?: boolean | undefined;
  readonly allowSecrets?: ReadonlyArray<string> | undefined;
  readonly restrict?: ReadonlyArray<Restriction> | undefined;
  readonly base?: string | undefined;
  readonly never?: ReadonlyArray<string> | undefined;
  readonly home?: string | undefined;
  readonly configHome?: string | undefined;
}
export interface Service {
  readonly current: Effect.Effect<Options>;
}
const FileAccess_base: Context.TagClass<FileAccess, "signalbox/FileAccess", any>;
export class FileAccess extends FileAccess_base { static readonly Service: Service }
export const layer: (options: Options) => Layer.Layer<FileAccess>;
export {};
}

declare module "released:signalbox/models/FileIndex" {
import * as Context from "effect/Context";
import * as Layer from "effect/Layer";
export interface Service {
}
const FileIndex_base: Context.TagClass<FileIndex, "signalbox/FileIndex", any>;
export class FileIndex extends FileIndex_base { static readonly Service: Service }
export const layerMemory: Layer.Layer<FileIndex>;
export {};
}

declare module "released:signalbox/models/Jobs" {
import type { TimeSpan } from "released:dist/lib/shared/src/TimeSpan";
import * as Context from "effect/Context";
import * as Layer from "effect/Layer";
export interface Options {
  readonly handleAfter?: TimeSpan | undefined;
  readonly keep?: TimeSpan | undefined;
  readonly maxRunning?: number | undefined;
  readonly pageTokens?: number | undefined;
}
export interface Service {
}
const Jobs_base: Context.TagClass<Jobs, "signalbox/Jobs", any>;
export class Jobs extends Jobs_base { static readonly Service: Service }
export const layerMemory: Layer.Layer<Jobs>;
export {};
}

declare module "released:signalbox/models/Ledger" {
import type { StoreError } from "released:dist/lib/core/src/StoreError";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { Key } from "released:signalbox/models/Conversations";
export interface Budget {
  readonly daily?: number | undefined;
  readonly dailyPerPrincipal?: number | undefined;
  readonly principals?: Readonly<Record<string, number>> | undefined;
}
export interface Bill {
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cost: number;
}
export interface Total extends Bill {
  readonly day: string;
  readonly model: string;
  readonly principal: string;
  readonly requests: number;
  readonly estimated?: number | undefined;
  readonly reserved: number;
}
export interface Filter {
  readonly principal?: string | undefined;
  readonly project?: string | undefined;
  readonly since?: string | undefined;
}
export interface Service {
  totals: { (filter: Filter): Effect.Effect<ReadonlyArray<Total>, StoreError> };
  spentOn: { (conversations: ReadonlyArray<Key>): Effect.Effect<ReadonlyArray<number>, StoreError> };
  disown: { (conversation: Key): Effect.Effect<void, StoreError> };
}
const Ledger_base: Context.TagClass<Ledger, "signalbox/Ledger", any>;
export class Ledger extends Ledger_base { static readonly Service: Service }
export const layerMemory: Layer.Layer<Ledger>;
export {};
}

declare module "released:signalbox/models/Message" {
import * as Schema from "effect/Schema";
export const TextPart: Schema.Struct<{
  type: Schema.Literal<["text"]>;
  text: typeof Schema.String;
}>;
export type TextPart = typeof TextPart.Type;
export const FilePart: Schema.Struct<{
  type: Schema.Literal<["file"]>;
  path: typeof Schema.String;
  hash: typeof Schema.String;
  lines: Schema.optional<Schema.Array$<Schema.Tuple2<typeof Schema.Number, typeof Schema.Number>>>;
  text: typeof Schema.String;
}>;
export type FilePart = typeof FilePart.Type;
export const ImagePart: Schema.Struct<{
  type: Schema.Literal<["image"]>;
  mediaType: typeof Schema.String;
  data: typeof Schema.String;
  path: Schema.optional<typeof Schema.String>;
}>;
export type ImagePart = typeof ImagePart.Type;
export const Part: Schema.Union<[Schema.Struct<{
  type: Schema.Literal<["text"]>;
  text: typeof Schema.String;
}>, Schema.Struct<{
  type: Schema.Literal<["file"]>;
  path: typeof Schema.String;
  hash: typeof Schema.String;
  lines: Schema.optional<Schema.Array$<Schema.Tuple2<typeof Schema.Number, typeof Schema.Number>>>;
  text: typeof Schema.String;
}>, Schema.Struct<{
  type: Schema.Literal<["image"]>;
  mediaType: typeof Schema.String;
  data: typeof Schema.String;
  path: Schema.optional<typeof Schema.String>;
}>]>;
export type Part = typeof Part.Type;
export const ToolCall: Schema.Struct<{
  id: typeof Schema.String;
  name: typeof Schema.String;
  arguments: typeof Schema.Unknown;
}>;
export type ToolCall = typeof ToolCall.Type;
export const ToolResult: Schema.Struct<{
  callId: typeof Schema.String;
  name: typeof Schema.String;
  text: typeof Schema.String;
  isError: typeof Schema.Boolean;
}>;
export type ToolResult = typeof ToolResult.Type;
export const Replay: Schema.Struct<{
  provider: typeof Schema.String;
  model: typeof Schema.String;
  data: typeof Schema.Unknown;
}>;
export type Replay = typeof Replay.Type;
export const UserMessage: Schema.Struct<{
  role: Schema.Literal<["user"]>;
  parts: Schema.Array$<Schema.Union<[Schema.Struct<{
    type: Schema.Literal<["text"]>;
    text: typeof Schema.String;
  }>, Schema.Struct<{
    type: Schema.Literal<["file"]>;
    path: typeof Schema.String;
    hash: typeof Schema.String;
    lines: Schema.optional<Schema.Array$<Schema.Tuple2<typeof Schema.Number, typeof Schema.Number>>>;
    text: typeof Schema.String;
  }>, Schema.Struct<{
    type: Schema.Literal<["image"]>;
    mediaType: typeof Schema.String;
    data: typeof Schema.String;
    path: Schema.optional<typeof Schema.String>;
  }>]>>;
}>;
export type UserMessage = typeof UserMessage.Type;
export const AssistantMessage: Schema.Struct<{
  role: Schema.Literal<["assistant"]>;
  text: typeof Schema.String;
  toolCalls: Schema.Array$<Schema.Struct<{
    id: typeof Schema.String;
    name: typeof Schema.String;
    arguments: typeof Schema.Unknown;
  }>>;
  replay: Schema.optional<Schema.Struct<{
    provider: typeof Schema.String;
    model: typeof Schema.String;
    data: typeof Schema.Unknown;
  }>>;
}>;
export type AssistantMessage = typeof AssistantMessage.Type;
export const ToolMessage: Schema.Struct<{
  role: Schema.Literal<["tool"]>;
  results: Schema.Array$<Schema.Struct<{
    callId: typeof Schema.String;
    name: typeof Schema.String;
    text: typeof Schema.String;
    isError: typeof Schema.Boolean;
  }>>;
}>;
export type ToolMessage = typeof ToolMessage.Type;
export const Message: Schema.Union<[Schema.Struct<{
  role: Schema.Literal<["user"]>;
  parts: Schema.Array$<Schema.Union<[Schema.Struct<{
    type: Schema.Literal<["text"]>;
    text: typeof Schema.String;
  }>, Schema.Struct<{
    type: Schema.Literal<["file"]>;
    path: typeof Schema.String;
    hash: typeof Schema.String;
    lines: Schema.optional<Schema.Array$<Schema.Tuple2<typeof Schema.Number, typeof Schema.Number>>>;
    text: typeof Schema.String;
  }>, Schema.Struct<{
    type: Schema.Literal<["image"]>;
    mediaType: typeof Schema.String;
    data: typeof Schema.String;
    path: Schema.optional<typeof Schema.String>;
  }>]>>;
}>, Schema.Struct<{
  role: Schema.Literal<["assistant"]>;
  text: typeof Schema.String;
  toolCalls: Schema.Array$<Schema.Struct<{
    id: typeof Schema.String;
    name: typeof Schema.String;
    arguments: typeof Schema.Unknown;
  }>>;
  replay: Schema.optional<Schema.Struct<{
    provider: typeof Schema.String;
    model: typeof Schema.String;
    data: typeof Schema.Unknown;
  }>>;
}>, Schema.Struct<{
  role: Schema.Literal<["tool"]>;
  results: Schema.Array$<Schema.Struct<{
    callId: typeof Schema.String;
    name: typeof Schema.String;
    text: typeof Schema.String;
    isError: typeof Schema.Boolean;
  }>>;
}>]>;
export type Message = typeof Message.Type;
export const Citation: Schema.Struct<{
  url: typeof Schema.String;
  title: Schema.optional<typeof Schema.String>;
}>;
export type Citation = typeof Citation.Type;
export {};
}

declare module "released:signalbox/models/ModelError" {
import * as Schema from "effect/Schema";
const ProviderError_base: Schema.TaggedErrorClass<ProviderError, "ProviderError", {
  readonly _tag: Schema.tag<"ProviderError">;
} & {
  provider: typeof Schema.String;
  reason: Schema.Literal<["Unauthorized", "OutOfQuota", "RateLimited", "InvalidRequest", "Unavailable", "Network", "BadResponse"]>;
  message: typeof Schema.String;
  status: Schema.optional<typeof Schema.Number>;
  accepted: Schema.optional<typeof Schema.Boolean>;
}>;
export class ProviderError extends ProviderError_base {
}
const PromptTooLong_base: Schema.TaggedErrorClass<PromptTooLong, "PromptTooLong", {
  readonly _tag: Schema.tag<"PromptTooLong">;
} & {
  provider: typeof Schema.String;
  message: typeof Schema.String;
  limit: Schema.optional<typeof Schema.Number>;
}>;
export class PromptTooLong extends PromptTooLong_base {
}
const TooManyRounds_base: Schema.TaggedErrorClass<TooManyRounds, "TooManyRounds", {
  readonly _tag: Schema.tag<"TooManyRounds">;
} & {
  limit: typeof Schema.Number;
}>;
export class TooManyRounds extends TooManyRounds_base {
  get message(): string;
}
export type AdapterError = ProviderError | PromptTooLong | TooManyRounds;
const UnknownModel_base: Schema.TaggedErrorClass<UnknownModel, "UnknownModel", {
  readonly _tag: Schema.tag<"UnknownModel">;
} & {
  message: typeof Schema.String;
}>;
export class UnknownModel extends UnknownModel_base {
}
const NotConfigured_base: Schema.TaggedErrorClass<NotConfigured, "NotConfigured", {
  readonly _tag: Schema.tag<"NotConfigured">;
} & {
  message: typeof Schema.String;
}>;
export class NotConfigured extends NotConfigured_base {
}
const InvalidBlueprint_base: Schema.TaggedErrorClass<InvalidBlueprint, "InvalidBlueprint", {
  readonly _tag: Schema.tag<"InvalidBlueprint">;
} & {
  message: typeof Schema.String;
}>;
export class InvalidBlueprint extends InvalidBlueprint_base {
}
export {};
}

declare module "released:signalbox/models/ModelTools" {
import * as Handler from "released:signalbox/core/Handler";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import { Catalogue } from "released:signalbox/models/Catalogue";
import type { Conversations } from "released:signalbox/models/Conversations";
import type * as Consultation from "released:dist/lib/models/src/internal/consult/Consultation";
import type { Options as JobOptions } from "released:signalbox/models/Jobs";
import type { Jobs } from "released:signalbox/models/Jobs";
import type { Ledger } from "released:signalbox/models/Ledger";
import { InvalidBlueprint } from "released:signalbox/models/ModelError";
export interface Options extends Consultation.Options {
  readonly jobs?: JobOptions | undefined;
}
export type Services = Catalogue | Conversations | Jobs | Ledger;
export const make: (options: Options) => Effect.Effect<Handler.Service, InvalidBlueprint, Services | Scope.Scope>;
export const layer: (options: Options) => Layer.Layer<Handler.Handler, InvalidBlueprint, Services>;
export {};
}

declare module "released:signalbox/models/Parameters" {
import * as Schema from "effect/Schema";
export const base: {
  instructions: Schema.propertySignature<Schema.filter<typeof Schema.String>>;
  output_format: Schema.optional<typeof Schema.String>;
  context: Schema.optional<Schema.Schema<readonly string[], readonly string[], never>>;
  priority_context: Schema.optional<Schema.Schema<readonly string[], readonly string[], never>>;
  diff: Schema.optional<Schema.filter<typeof Schema.String>>;
  session_id: Schema.optional<Schema.filter<typeof Schema.String>>;
  dry_run: Schema.optional<typeof Schema.Boolean>;
  max_input_tokens: Schema.optional<Schema.filter<typeof Schema.Int>>;
  max_cost: Schema.optional<Schema.filter<Schema.filter<typeof Schema.Number>>>;
};
export const standard: {
  temperature: Schema.optional<Schema.filter<typeof Schema.Number>>;
  reasoning_effort: Schema.optional<Schema.Literal<["none", "minimal", "low", "medium", "high", "xhigh", "max"]>>;
  max_tokens: Schema.optional<Schema.filter<typeof Schema.Int>>;
  images: Schema.optional<Schema.Schema<readonly string[], readonly string[], never>>;
  structured_output_schema: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.Unknown>>;
  web_search: Schema.optional<typeof Schema.Boolean>;
  tools: Schema.optional<Schema.Schema<readonly string[], readonly string[], never>>;
};
export const common: {
  instructions: Schema.propertySignature<Schema.filter<typeof Schema.String>>;
  output_format: Schema.optional<typeof Schema.String>;
  context: Schema.optional<Schema.Schema<readonly string[], readonly string[], never>>;
  priority_context: Schema.optional<Schema.Schema<readonly string[], readonly string[], never>>;
  diff: Schema.optional<Schema.filter<typeof Schema.String>>;
  session_id: Schema.optional<Schema.filter<typeof Schema.String>>;
  dry_run: Schema.optional<typeof Schema.Boolean>;
  max_input_tokens: Schema.optional<Schema.filter<typeof Schema.Int>>;
  max_cost: Schema.optional<Schema.filter<Schema.filter<typeof Schema.Number>>>;
  temperature: Schema.optional<Schema.filter<typeof Schema.Number>>;
  reasoning_effort: Schema.optional<Schema.Literal<["none", "minimal", "low", "medium", "high", "xhigh", "max"]>>;
  max_tokens: Schema.optional<Schema.filter<typeof Schema.Int>>;
  images: Schema.optional<Schema.Schema<readonly string[], readonly string[], never>>;
  structured_output_schema: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.Unknown>>;
  web_search: Schema.optional<typeof Schema.Boolean>;
  tools: Schema.optional<Schema.Schema<readonly string[], readonly string[], never>>;
};
export const Common: Schema.Struct<typeof common>;
export type ForAdapter<P> = Omit<P, Exclude<keyof typeof base, "diff" | "max_input_tokens" | "max_cost">>;
export {};
}

declare module "released:signalbox/models/Providers" {
import type * as HttpClient from "@effect/platform/HttpClient";
import * as Effect from "effect/Effect";
import type * as Layer from "effect/Layer";
import type { Adapter } from "released:signalbox/models/Adapter";
import * as Catalogue from "released:signalbox/models/Catalogue";
import type { AzureOptions } from "released:dist/lib/models/src/CloudOptions";
import type { BedrockOptions } from "released:dist/lib/models/src/CloudOptions";
import type { VertexOptions } from "released:dist/lib/models/src/CloudOptions";
import type { InvalidBlueprint } from "released:signalbox/models/ModelError";
import type { EndpointOptions } from "released:dist/lib/models/src/ProviderOptions";
export { layerHttpClient } from "released:dist/lib/models/src/adapters/common/nodeClient";
export { EndpointOptions } from "released:dist/lib/models/src/ProviderOptions";
export interface Options {
  readonly azure?: AzureOptions | undefined;
  readonly bedrock?: BedrockOptions | undefined;
  readonly vertex?: VertexOptions | undefined;
  readonly endpoints?: Readonly<Record<string, EndpointOptions>> | undefined;
}
export const make: (options?: Options) => Effect.Effect<ReadonlyArray<Adapter>, never, HttpClient.HttpClient>;
export const layer: (options?: Options) => Layer.Layer<never, InvalidBlueprint, Catalogue.Catalogue | HttpClient.HttpClient>;
export {};
}

declare module "released:signalbox/models/Route" {
import * as Schema from "effect/Schema";
import type { Capabilities } from "released:signalbox/models/Capabilities";
import type { NameOf } from "released:signalbox/models/Capabilities";
export type Destination = "prompt" | "adapter" | "session";
export interface Options<A, C> {
  readonly description: string;
  readonly default?: A;
  readonly order?: number;
  readonly requires?: NameOf<C, boolean>;
  readonly oneOf?: NameOf<C, ReadonlyArray<unknown>>;
  readonly atMost?: NameOf<C, number>;
}
export interface Declare<C> {
  <S extends Schema.Schema.AnyNoContext>(schema: S, options: Options<S["Type"], C> & {
    readonly required: true;
  }): Schema.propertySignature<S>;
  <S extends Schema.Schema.AnyNoContext>(schema: S, options: Options<S["Type"], C>): Schema.optional<S>;
}
export const forCapabilities: <C extends Capabilities>() => Record<Destination, Declare<C>>;
export const prompt: Declare<Capabilities>;
export const adapter: Declare<Capabilities>;
export const session: Declare<Capabilities>;
export {};
}

declare module "released:signalbox/models/ToolDispatcher" {
import * as Effect from "effect/Effect";
import type { ToolCall } from "released:signalbox/models/Message";
import type { ToolResult } from "released:signalbox/models/Message";
import { TooManyRounds } from "released:signalbox/models/ModelError";
export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Readonly<Record<string, unknown>>;
}
export interface ToolDispatcher {
  readonly tools: ReadonlyArray<ToolDefinition>;
  readonly execute: (call: ToolCall) => Effect.Effect<ToolResult, TooManyRounds>;
  readonly executeBatch: (calls: ReadonlyArray<ToolCall>) => Effect.Effect<ReadonlyArray<ToolResult>, TooManyRounds>;
}
export interface ModelTool extends ToolDefinition {
  readonly run: (args: Record<string, unknown>) => Effect.Effect<string, {
    readonly message: string;
  }>;
}
export interface Limits {
  readonly maxRounds?: number | undefined;
  readonly concurrency?: number | undefined;
}
export const make: (tools: ReadonlyArray<ModelTool>, limits?: Limits) => Effect.Effect<ToolDispatcher>;
export {};
}

declare module "released:signalbox/models/ToolLoop" {
import * as Effect from "effect/Effect";
import type { CallContext } from "released:signalbox/models/Adapter";
import type { Prompt } from "released:signalbox/models/Adapter";
import type { Reply } from "released:signalbox/models/Adapter";
import type { AssistantMessage } from "released:signalbox/models/Message";
import type { Message } from "released:signalbox/models/Message";
import type { AdapterError } from "released:signalbox/models/ModelError";
import type { ToolDispatcher } from "released:signalbox/models/ToolDispatcher";
export interface Step extends Omit<Reply, "text" | "messages"> {
  readonly message: AssistantMessage;
}
export const run: <R>(prompt: Prompt, context: Pick<CallContext, "progress" | "billed">, dispatcher: ToolDispatcher, request: (messages: ReadonlyArray<Message>) => Effect.Effect<Step, AdapterError, R>) => Effect.Effect<Reply, AdapterError, R>;
export {};
}

declare module "released:signalbox/models/Usage" {
import * as Schema from "effect/Schema";
import type { Price } from "released:signalbox/models/Blueprint";
export const Usage: Schema.Struct<{
  inputTokens: typeof Schema.Number;
  cachedInputTokens: typeof Schema.Number;
  cacheWriteTokens: Schema.optional<typeof Schema.Number>;
  outputTokens: typeof Schema.Number;
  reasoningTokens: typeof Schema.Number;
}>;
export type Usage = typeof Usage.Type;
export const zero: Usage;
export const add: (a: Usage, b: Usage) => Usage;
export const cost: (usage: Usage, base: Price) => number;
export {};
}

declare module "released:signalbox/node" {
export * as NodeClient from "released:signalbox/node/NodeClient";
export * as NodeServer from "released:signalbox/node/NodeServer";
export * as OAuth from "released:signalbox/node/OAuth";
export * as Probes from "released:signalbox/node/Probes";
export * as TapeFile from "released:signalbox/node/TapeFile";
export {};
}

declare module "released:signalbox/node/NodeClient" {
import type { ClientTransport } from "released:signalbox/core/ClientTransport";
import type { RemoteOptions } from "released:dist/lib/node/src/internal/client/remote";
import { sse } from "released:dist/lib/node/src/internal/client/sse";
import { http } from "released:dist/lib/node/src/internal/client/streamableHttp";
import { webSocket } from "released:dist/lib/node/src/internal/client/webSocket";
export type { Authorizer } from "released:dist/lib/node/src/internal/client/remote";
export type { Challenge } from "released:dist/lib/node/src/internal/client/remote";
export type { RemoteOptions } from "released:dist/lib/node/src/internal/client/remote";
export { type StdioOptions } from "released:dist/lib/node/src/internal/client/stdio";
export { stdio } from "released:dist/lib/node/src/internal/client/stdio";
export { http };
export { sse };
export { webSocket };
export const url: (options: RemoteOptions) => ClientTransport;
export {};
}

declare module "released:signalbox/node/NodeServer" {
import { type HttpOptions as GuardOptions } from "released:signalbox/core/Server";
import { Server } from "released:signalbox/core/Server";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import { type FrontOptions } from "released:dist/lib/node/src/internal/HttpFront";
export interface HttpOptions extends GuardOptions, FrontOptions {
  readonly port: number;
  readonly host?: string | undefined;
  readonly requireSignIn?: boolean | undefined;
}
const ListenError_base: new <A extends Record<string, any> = {}>(args: import("effect/Types").VoidIfEmpty<{ readonly [P in keyof A as P extends "_tag" ? never : P]: A[P]; }>) => import("effect/Cause").YieldableError & {
  readonly _tag: "ListenError";
} & Readonly<A>;
export class ListenError extends ListenError_base<{
  readonly message: string;
}> {
}
export interface Address {
  readonly port: number;
  readonly url: string;
}
const Listening_base: Context.TagClass<Listening, "signalbox/NodeServer/Listening", any>;
export class Listening extends Listening_base { static readonly Service: Address }
export const listen: (options: HttpOptions) => Effect.Effect<Address, ListenError, Server | Scope.Scope>;
export const layerHttp: (options: HttpOptions) => Layer.Layer<Listening, ListenError, Server>;
export const serveStdio: Effect.Effect<void, never, Server>;
export interface Options extends Omit<HttpOptions, "port"> {
  readonly port?: number | string | undefined;
}
export const serve: ({ port, ...options }?: Options) => Effect.Effect<void, ListenError, Server>;
export const runMain: (program: Effect.Effect<unknown, unknown>) => void;
export {};
}

declare module "released:signalbox/node/OAuth" {
import { TokenStore } from "released:signalbox/core/TokenStore";
import * as Effect from "effect/Effect";
import { type Authorizer } from "released:dist/lib/node/src/internal/client/remote";
import { type Options } from "released:dist/lib/node/src/internal/oauth/types";
export { type LoopbackOptions } from "released:dist/lib/node/src/internal/oauth/loopback";
export { loopback } from "released:dist/lib/node/src/internal/oauth/loopback";
export type { Browser } from "released:dist/lib/node/src/internal/oauth/types";
export type { Options } from "released:dist/lib/node/src/internal/oauth/types";
export const make: (options?: Options) => Effect.Effect<Authorizer, never, TokenStore>;
export {};
}

declare module "released:signalbox/node/Probes" {
import { PauseController } from "released:signalbox/core/PauseController";
import { Server } from "released:signalbox/core/Server";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
export interface Options<R> {
  readonly ready?: Effect.Effect<unknown, unknown, R> | undefined;
}
export const layer: <R = never>({ ready }?: Options<R>) => Layer.Layer<never, never, Server | PauseController | NoInfer<R>>;
export {};
}

declare module "released:signalbox/node/TapeFile" {
import * as Redaction from "released:signalbox/core/Redaction";
import type * as Tape from "released:signalbox/core/Tape";
import { type Service } from "released:signalbox/core/TapeRecorder";
import { TapeRecorder } from "released:signalbox/core/TapeRecorder";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import * as Stream from "effect/Stream";
export const read: (file: string) => Stream.Stream<Tape.Line, Tape.TapeError>;
export const write: <E, R>(file: string, text: Stream.Stream<string, E, R>) => Effect.Effect<{
  readonly replaced: boolean;
}, E | Tape.TapeError, R>;
export interface Options extends Tape.Options {
  readonly redaction?: Redaction.Redaction | undefined;
}
export const makeRecorder: (file: string, options?: Options) => Effect.Effect<Service, Tape.TapeError, Scope.Scope>;
export const layerRecorder: (file: string, options?: Options) => Layer.Layer<TapeRecorder, Tape.TapeError>;
export {};
}

declare module "released:signalbox/protocol" {
export { ExactNumber } from "released:dist/lib/shared/src/ExactNumber";
export type { JsonObject } from "released:dist/lib/shared/src/Json";
export type { Frame } from "released:dist/lib/protocol/src/Framing";
export type { Id } from "released:dist/lib/protocol/src/JsonRpc";
export * as Mcp from "released:signalbox/protocol/Mcp";
export * as McpError from "released:signalbox/protocol/McpError";
export * as Revision from "released:signalbox/protocol/Revision";
export {};
}

declare module "released:signalbox/protocol/Mcp" {
import type { JsonObject } from "released:dist/lib/shared/src/Json";
import * as Schema from "effect/Schema";
export interface Request {
  readonly method: string;
  readonly params: JsonObject;
}
export type Notification = Request;
export type Result = JsonObject;
export const Implementation: Schema.Struct<{
  name: typeof Schema.String;
  title: Schema.optional<typeof Schema.String>;
  description: Schema.optional<typeof Schema.String>;
  icons: Schema.optional<Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>>;
  version: typeof Schema.String;
  websiteUrl: Schema.optional<typeof Schema.String>;
}>;
export type Implementation = typeof Implementation.Type;
export const ClientCapabilities: Schema.Struct<{
  roots: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  sampling: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  elicitation: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  experimental: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  extensions: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
}>;
export type ClientCapabilities = typeof ClientCapabilities.Type;
export const ServerCapabilities: Schema.Struct<{
  tools: Schema.optional<Schema.Struct<{
    listChanged: Schema.optional<typeof Schema.Boolean>;
  }>>;
  prompts: Schema.optional<Schema.Struct<{
    listChanged: Schema.optional<typeof Schema.Boolean>;
  }>>;
  resources: Schema.optional<Schema.Struct<{
    listChanged: Schema.optional<typeof Schema.Boolean>;
    subscribe: Schema.optional<typeof Schema.Boolean>;
  }>>;
  logging: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  completions: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  experimental: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  extensions: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
}>;
export type ServerCapabilities = typeof ServerCapabilities.Type;
export const logLevels: readonly ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];
export type LogLevel = (typeof logLevels)[number];
export const Resource: Schema.Struct<{
  name: typeof Schema.String;
  title: Schema.optional<typeof Schema.String>;
  description: Schema.optional<typeof Schema.String>;
  icons: Schema.optional<Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>>;
  annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  uri: typeof Schema.String;
  mimeType: Schema.optional<typeof Schema.String>;
  size: Schema.optional<typeof Schema.Number>;
}>;
export type Resource = typeof Resource.Type;
export const ResourceTemplate: Schema.Struct<{
  name: typeof Schema.String;
  title: Schema.optional<typeof Schema.String>;
  description: Schema.optional<typeof Schema.String>;
  icons: Schema.optional<Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>>;
  annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  uriTemplate: typeof Schema.String;
  mimeType: Schema.optional<typeof Schema.String>;
}>;
export type ResourceTemplate = typeof ResourceTemplate.Type;
export const ResourceContents: Schema.Struct<{
  uri: typeof Schema.String;
  mimeType: Schema.optional<typeof Schema.String>;
  text: Schema.optional<typeof Schema.String>;
  blob: Schema.optional<typeof Schema.String>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
}>;
export type ResourceContents = typeof ResourceContents.Type;
export const ContentBlock: Schema.Union<[Schema.Struct<{
  annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  type: Schema.Literal<["text"]>;
  text: typeof Schema.String;
}>, Schema.Struct<{
  annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  type: Schema.Literal<["image", "audio"]>;
  data: typeof Schema.String;
  mimeType: typeof Schema.String;
}>, Schema.Struct<{
  name: typeof Schema.String;
  title: Schema.optional<typeof Schema.String>;
  description: Schema.optional<typeof Schema.String>;
  icons: Schema.optional<Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>>;
  annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  uri: typeof Schema.String;
  mimeType: Schema.optional<typeof Schema.String>;
  size: Schema.optional<typeof Schema.Number>;
  type: Schema.Literal<["resource_link"]>;
}>, Schema.Struct<{
  annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  type: Schema.Literal<["resource"]>;
  resource: Schema.Struct<{
    uri: typeof Schema.String;
    mimeType: Schema.optional<typeof Schema.String>;
    text: Schema.optional<typeof Schema.String>;
    blob: Schema.optional<typeof Schema.String>;
    _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  }>;
}>]>;
export type ContentBlock = typeof ContentBlock.Type;
export const ToolAnnotations: Schema.Struct<{
  title: Schema.optional<typeof Schema.String>;
  readOnlyHint: Schema.optional<typeof Schema.Boolean>;
  destructiveHint: Schema.optional<typeof Schema.Boolean>;
  idempotentHint: Schema.optional<typeof Schema.Boolean>;
  openWorldHint: Schema.optional<typeof Schema.Boolean>;
}>;
export type ToolAnnotations = typeof ToolAnnotations.Type;
export const Tool: Schema.Struct<{
  name: typeof Schema.String;
  title: Schema.optional<typeof Schema.String>;
  description: Schema.optional<typeof Schema.String>;
  icons: Schema.optional<Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>>;
  inputSchema: Schema.Schema<JsonObject, JsonObject, never>;
  outputSchema: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  annotations: Schema.optional<Schema.Struct<{
    title: Schema.optional<typeof Schema.String>;
    readOnlyHint: Schema.optional<typeof Schema.Boolean>;
    destructiveHint: Schema.optional<typeof Schema.Boolean>;
    idempotentHint: Schema.optional<typeof Schema.Boolean>;
    openWorldHint: Schema.optional<typeof Schema.Boolean>;
  }>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
}>;
export type Tool = typeof Tool.Type;
export const CallToolResult: Schema.Struct<{
  content: Schema.Array$<Schema.Union<[Schema.Struct<{
    annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
    _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
    type: Schema.Literal<["text"]>;
    text: typeof Schema.String;
  }>, Schema.Struct<{
    annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
    _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
    type: Schema.Literal<["image", "audio"]>;
    data: typeof Schema.String;
    mimeType: typeof Schema.String;
  }>, Schema.Struct<{
    name: typeof Schema.String;
    title: Schema.optional<typeof Schema.String>;
    description: Schema.optional<typeof Schema.String>;
    icons: Schema.optional<Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>>;
    annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
    _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
    uri: typeof Schema.String;
    mimeType: Schema.optional<typeof Schema.String>;
    size: Schema.optional<typeof Schema.Number>;
    type: Schema.Literal<["resource_link"]>;
  }>, Schema.Struct<{
    annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
    _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
    type: Schema.Literal<["resource"]>;
    resource: Schema.Struct<{
      uri: typeof Schema.String;
      mimeType: Schema.optional<typeof Schema.String>;
      text: Schema.optional<typeof Schema.String>;
      blob: Schema.optional<typeof Schema.String>;
      _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
    }>;
  }>]>>;
  structuredContent: Schema.optional<typeof Schema.Unknown>;
  isError: Schema.optional<typeof Schema.Boolean>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
}>;
export type CallToolResult = typeof CallToolResult.Type;
export const Prompt: Schema.Struct<{
  name: typeof Schema.String;
  title: Schema.optional<typeof Schema.String>;
  description: Schema.optional<typeof Schema.String>;
  icons: Schema.optional<Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>>;
  arguments: Schema.optional<Schema.Array$<Schema.Struct<{
    name: typeof Schema.String;
    title: Schema.optional<typeof Schema.String>;
    description: Schema.optional<typeof Schema.String>;
    icons: Schema.optional<Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>>;
    required: Schema.optional<typeof Schema.Boolean>;
  }>>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
}>;
export type Prompt = typeof Prompt.Type;
export const GetPromptResult: Schema.Struct<{
  description: Schema.optional<typeof Schema.String>;
  messages: Schema.Array$<Schema.Struct<{
    role: Schema.Literal<["user", "assistant"]>;
    content: Schema.Union<[Schema.Struct<{
      annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
      _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
      type: Schema.Literal<["text"]>;
      text: typeof Schema.String;
    }>, Schema.Struct<{
      annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
      _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
      type: Schema.Literal<["image", "audio"]>;
      data: typeof Schema.String;
      mimeType: typeof Schema.String;
    }>, Schema.Struct<{
      name: typeof Schema.String;
      title: Schema.optional<typeof Schema.String>;
      description: Schema.optional<typeof Schema.String>;
      icons: Schema.optional<Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>>;
      annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
      _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
      uri: typeof Schema.String;
      mimeType: Schema.optional<typeof Schema.String>;
      size: Schema.optional<typeof Schema.Number>;
      type: Schema.Literal<["resource_link"]>;
    }>, Schema.Struct<{
      annotations: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
      _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
      type: Schema.Literal<["resource"]>;
      resource: Schema.Struct<{
        uri: typeof Schema.String;
        mimeType: Schema.optional<typeof Schema.String>;
        text: Schema.optional<typeof Schema.String>;
        blob: Schema.optional<typeof Schema.String>;
        _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
      }>;
    }>]>;
  }>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
}>;
export type GetPromptResult = typeof GetPromptResult.Type;
export const ReadResourceResult: Schema.Struct<{
  contents: Schema.Array$<Schema.Struct<{
    uri: typeof Schema.String;
    mimeType: Schema.optional<typeof Schema.String>;
    text: Schema.optional<typeof Schema.String>;
    blob: Schema.optional<typeof Schema.String>;
    _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
  }>>;
  _meta: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
}>;
export type ReadResourceResult = typeof ReadResourceResult.Type;
export const CompleteParams: Schema.Struct<{
  ref: Schema.Union<[Schema.Struct<{
    type: Schema.Literal<["ref/prompt"]>;
    name: typeof Schema.String;
  }>, Schema.Struct<{
    type: Schema.Literal<["ref/resource"]>;
    uri: typeof Schema.String;
  }>]>;
  argument: Schema.Struct<{
    name: typeof Schema.String;
    value: typeof Schema.String;
  }>;
  context: Schema.optional<Schema.Struct<{
    arguments: Schema.optional<Schema.Record$<typeof Schema.String, typeof Schema.String>>;
  }>>;
}>;
export type CompleteParams = typeof CompleteParams.Type;
export const CompleteResult: Schema.Struct<{
  completion: Schema.Struct<{
    values: Schema.Array$<typeof Schema.String>;
    total: Schema.optional<typeof Schema.Number>;
    hasMore: Schema.optional<typeof Schema.Boolean>;
  }>;
}>;
export type CompleteResult = typeof CompleteResult.Type;
export const ElicitResult: Schema.Struct<{
  action: Schema.Literal<["accept", "decline", "cancel"]>;
  content: Schema.optional<Schema.Schema<JsonObject, JsonObject, never>>;
}>;
export type ElicitResult = typeof ElicitResult.Type;
export const CreateMessageResult: Schema.Struct<{
  role: Schema.Literal<["user", "assistant"]>;
  content: Schema.Union<[Schema.Schema<JsonObject, JsonObject, never>, Schema.Array$<Schema.Schema<JsonObject, JsonObject, never>>]>;
  model: typeof Schema.String;
  stopReason: Schema.optional<typeof Schema.String>;
}>;
export type CreateMessageResult = typeof CreateMessageResult.Type;
export const ListRootsResult: Schema.Struct<{
  roots: Schema.Array$<Schema.Struct<{
    uri: typeof Schema.String;
    name: Schema.optional<typeof Schema.String>;
  }>>;
}>;
export type ListRootsResult = typeof ListRootsResult.Type;
export const SubscriptionFilter: Schema.Struct<{
  toolsListChanged: Schema.optional<typeof Schema.Boolean>;
  promptsListChanged: Schema.optional<typeof Schema.Boolean>;
  resourcesListChanged: Schema.optional<typeof Schema.Boolean>;
  resourceSubscriptions: Schema.optional<Schema.Array$<typeof Schema.String>>;
}>;
export type SubscriptionFilter = typeof SubscriptionFilter.Type;
export type Progress = {
  readonly progress: number;
  readonly total?: number | undefined;
  readonly message?: string | undefined;
};
export type InputRequired = {
  readonly resultType: "input_required";
  readonly inputRequests?: {
    readonly [key: string]: {
      readonly method: string;
      readonly params?: JsonObject;
    };
  };
  readonly requestState?: string;
};
export const isInputRequired: (result: Result) => result is InputRequired;
export const textResult: (message: string) => CallToolResult;
export const toolError: (message: string) => CallToolResult;
export {};
}

declare module "released:signalbox/protocol/McpError" {
import * as Schema from "effect/Schema";
export const Code: {
  readonly ParseError: -32700;
  readonly InvalidRequest: -32600;
  readonly MethodNotFound: -32601;
  readonly InvalidParams: -32602;
  readonly InternalError: -32603;
  readonly Unavailable: -32000;
  readonly Blocked: -32003;
  readonly ResourceNotFound: -32002;
  readonly UrlElicitationRequired: -32042;
  readonly HeaderMismatch: -32020;
  readonly MissingCapability: -32021;
  readonly UnsupportedRevision: -32022;
};
export interface ErrorObject {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;
}
const McpError_base: Schema.TaggedErrorClass<McpError, "McpError", {
  readonly _tag: Schema.tag<"McpError">;
} & {
  code: typeof Schema.Number;
  message: typeof Schema.String;
  data: Schema.optional<typeof Schema.Unknown>;
}>;
export class McpError extends McpError_base {
}
type Make = (message: string, data?: unknown) => McpError;
export const invalidRequest: Make;
export const invalidParams: Make;
export const internal: Make;
export const unavailable: Make;
export const blocked: Make;
export const methodNotFound: (method: string) => McpError;
export const resourceNotFound: (uri: string) => McpError;
export const missingCapability: (requiredCapabilities: {
  readonly [name: string]: unknown;
}) => McpError;
export {};
}

declare module "released:signalbox/protocol/Revision" {
export const modern = "2026-07-28";
export const handshake: readonly ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
export type Handshake = (typeof handshake)[number];
export type Revision = typeof modern | Handshake;
export const all: ReadonlyArray<Revision>;
export {};
}

declare module "released:signalbox/store" {
export * as ApiTokens from "released:signalbox/store/ApiTokens";
export * as Postgres from "released:signalbox/store/Postgres";
export * as SqlConversations from "released:signalbox/store/SqlConversations";
export * as SqlEventTracker from "released:signalbox/store/SqlEventTracker";
export * as SqlFileIndex from "released:signalbox/store/SqlFileIndex";
export * as SqlHistory from "released:signalbox/store/SqlHistory";
export * as Sqlite from "released:signalbox/store/Sqlite";
export * as SqlJobs from "released:signalbox/store/SqlJobs";
export * as SqlLedger from "released:signalbox/store/SqlLedger";
export * as SqlPauseController from "released:signalbox/store/SqlPauseController";
export * as SqlServices from "released:signalbox/store/SqlServices";
export * as SqlSessionManager from "released:signalbox/store/SqlSessionManager";
export * as SqlSigningKey from "released:signalbox/store/SqlSigningKey";
export * as SqlTokenStore from "released:signalbox/store/SqlTokenStore";
export type { Store } from "released:dist/lib/store/src/Store";
export {};
}

declare module "released:signalbox/store/ApiTokens" {
import { type Role } from "released:signalbox/core/Authenticator";
import type { StoreError } from "released:dist/lib/core/src/StoreError";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Redacted from "effect/Redacted";
import type { Store } from "released:dist/lib/store/src/Store";
export interface ApiToken {
  readonly id: string;
  readonly principal: string;
  readonly roles: ReadonlyArray<Role>;
  readonly createdAt: number;
  readonly expiresAt: number | null;
  readonly lastUsedAt: number | null;
  readonly revokedAt: number | null;
}
export interface Issued extends ApiToken {
  readonly secret: Redacted.Redacted;
}
export interface Service {
  create: { (token: Pick<ApiToken, "principal"> & Partial<Pick<ApiToken, "roles" | "expiresAt">>): Effect.Effect<Issued, StoreError> };
  readonly list: Effect.Effect<ReadonlyArray<ApiToken>, StoreError>;
  revoke: { (idOrPrincipal: string): Effect.Effect<ReadonlyArray<ApiToken>, StoreError> };
  revokeUser: { (principal: string): Effect.Effect<void, StoreError> };
}
const ApiTokens_base: Context.TagClass<ApiTokens, "signalbox/ApiTokens", any>;
export class ApiTokens extends ApiTokens_base { static readonly Service: Service }
export const layer: Layer.Layer<ApiTokens, never, Store>;
export {};
}

declare module "released:signalbox/store/Postgres" {
import type { StoreError } from "released:dist/lib/core/src/StoreError";
import * as Layer from "effect/Layer";
import * as Redacted from "effect/Redacted";
import * as Store from "released:dist/lib/store/src/Store";
export interface Options {
  readonly url: string | Redacted.Redacted;
  readonly maxConnections?: number;
}
export const layer: ({ url, maxConnections }: Options) => Layer.Layer<Store.Store, StoreError>;
export {};
}

declare module "released:signalbox/store/SqlConversations" {
import { Conversations } from "released:signalbox/models/Conversations";
import { type Options } from "released:signalbox/models/Conversations";
import * as Layer from "effect/Layer";
import type { Store } from "released:dist/lib/store/src/Store";
export const layerWith: (options: Options) => Layer.Layer<Conversations, never, Store>;
export const layer: Layer.Layer<Conversations, never, Store>;
export {};
}

declare module "released:signalbox/store/SqlEventTracker" {
import { EventTracker } from "released:signalbox/core/EventTracker";
import { type Limits } from "released:signalbox/core/EventTracker";
import * as Layer from "effect/Layer";
import type { Store } from "released:dist/lib/store/src/Store";
interface Options extends Partial<Limits> {
  readonly maxBytes?: number;
}
export const layerWith: (options: Options) => Layer.Layer<EventTracker, never, Store>;
export const layer: Layer.Layer<EventTracker, never, Store>;
export {};
}

declare module "released:signalbox/store/SqlFileIndex" {
import { FileIndex } from "released:signalbox/models/FileIndex";
import * as Layer from "effect/Layer";
import { Database } from "released:dist/lib/store/src/Database";
export const layer: Layer.Layer<FileIndex, never, Database>;
export {};
}

declare module "released:signalbox/store/SqlHistory" {
import * as Redaction from "released:signalbox/core/Redaction";
import * as TapeRecorder from "released:signalbox/core/TapeRecorder";
import * as TimeSpan from "released:dist/lib/shared/src/TimeSpan";
import * as Context from "effect/Context";
import * as Layer from "effect/Layer";
import { type Queries } from "released:dist/lib/store/src/internal/history/queries";
import type { Store } from "released:dist/lib/store/src/Store";
export type { Filter } from "released:dist/lib/store/src/internal/history/filters";
export type { Page } from "released:dist/lib/store/src/internal/history/filters";
export type { PageQuery } from "released:dist/lib/store/src/internal/history/filters";
export type { Row } from "released:dist/lib/store/src/internal/history/filters";
export type { Selection } from "released:dist/lib/store/src/internal/history/filters";
export interface Service extends TapeRecorder.Service, Queries {
}
const History_base: Context.TagClass<History, "signalbox/History", any>;
export class History extends History_base { static readonly Service: Service }
export interface Options {
  readonly keep?: TimeSpan.TimeSpan | undefined;
  readonly maxBytes?: number | undefined;
  readonly redaction?: Redaction.Redaction | undefined;
}
export const layer: (options?: Options) => Layer.Layer<History | TapeRecorder.TapeRecorder, never, Store>;
export const layerReader: Layer.Layer<History, never, Store>;
export {};
}

declare module "released:signalbox/store/SqlJobs" {
import { Jobs } from "released:signalbox/models/Jobs";
import * as Layer from "effect/Layer";
import type { Store } from "released:dist/lib/store/src/Store";
export const layer: Layer.Layer<Jobs, never, Store>;
export {};
}

declare module "released:signalbox/store/SqlLedger" {
import { Ledger } from "released:signalbox/models/Ledger";
import * as Layer from "effect/Layer";
import type { Store } from "released:dist/lib/store/src/Store";
export const layer: Layer.Layer<Ledger, never, Store>;
export {};
}

declare module "released:signalbox/store/SqlPauseController" {
import { PauseController } from "released:signalbox/core/PauseController";
import * as Layer from "effect/Layer";
import type { Store } from "released:dist/lib/store/src/Store";
export const layer: Layer.Layer<PauseController, never, Store>;
export {};
}

declare module "released:signalbox/store/SqlServices" {
import type { Services } from "released:signalbox/core/Services";
import * as Layer from "effect/Layer";
import type { Store } from "released:dist/lib/store/src/Store";
export const layer: <E, R>(store: Layer.Layer<Store, E, R>) => Layer.Layer<Services | Store, E, R>;
export {};
}

declare module "released:signalbox/store/SqlSessionManager" {
import { SessionManager } from "released:signalbox/core/SessionManager";
import * as Layer from "effect/Layer";
import type { Store } from "released:dist/lib/store/src/Store";
export const layer: Layer.Layer<SessionManager, never, Store>;
export {};
}

declare module "released:signalbox/store/SqlSigningKey" {
import { SigningKey } from "released:signalbox/core/SigningKey";
import * as Layer from "effect/Layer";
import type { Store } from "released:dist/lib/store/src/Store";
export const layer: Layer.Layer<SigningKey, never, Store>;
export {};
}

declare module "released:signalbox/store/SqlTokenStore" {
import { TokenStore } from "released:signalbox/core/TokenStore";
import * as Layer from "effect/Layer";
import type { Store } from "released:dist/lib/store/src/Store";
export const layer: Layer.Layer<TokenStore, never, Store>;
export {};
}

declare module "released:signalbox/store/Sqlite" {
import { StoreError } from "released:dist/lib/core/src/StoreError";
import * as Layer from "effect/Layer";
import * as Store from "released:dist/lib/store/src/Store";
export interface Options {
  readonly file: string;
}
export const layer: (options: Options) => Layer.Layer<Store.Store, StoreError>;
export {};
}

declare module "released:signalbox/telemetry" {
export * as Telemetry from "released:signalbox/telemetry/Telemetry";
export {};
}

declare module "released:signalbox/telemetry/Telemetry" {
import { Observer } from "released:signalbox/core/Observer";
import * as Layer from "effect/Layer";
export interface Options {
  readonly metrics?: boolean | undefined;
  readonly traces?: boolean | "otlp" | undefined;
}
export const layer: (options: Options) => Layer.Layer<Observer>;
export {};
}

declare module "released:signalbox/testing" {
export * as InMemory from "released:signalbox/testing/InMemory";
export * as Mock from "released:signalbox/testing/Mock";
export * as MockAdapter from "released:signalbox/testing/MockAdapter";
export {};
}

declare module "released:signalbox/testing/InMemory" {
import type { Identity } from "released:signalbox/core/Authenticator";
import * as Client from "released:signalbox/core/Client";
import type { ClientTransport } from "released:signalbox/core/ClientTransport";
import type { Handler } from "released:signalbox/core/Handler";
import * as Server from "released:signalbox/core/Server";
import type { Services } from "released:signalbox/core/Services";
import * as Layer from "effect/Layer";
export const transport: (server: Server.Service, principal?: string | Identity) => ClientTransport;
export interface Options {
  readonly server?: Partial<Server.Options> | undefined;
  readonly client?: Client.Options | undefined;
  readonly principal?: string | Identity | undefined;
}
export const layer: ({ server, client, principal }?: Options) => Layer.Layer<Client.Client | Server.Server, Client.Failure, Handler | Services>;
export {};
}

declare module "released:signalbox/testing/Mock" {
import * as EventTracker from "released:signalbox/core/EventTracker";
import type * as Interceptor from "released:signalbox/core/Interceptor";
import * as InterceptorChain from "released:signalbox/core/InterceptorChain";
import * as PauseController from "released:signalbox/core/PauseController";
import * as Services from "released:signalbox/core/Services";
import * as SessionManager from "released:signalbox/core/SessionManager";
import * as TapeRecorder from "released:signalbox/core/TapeRecorder";
import * as Layer from "effect/Layer";
export interface Mock<Id, Seen> {
  readonly layer: Layer.Layer<Id>;
  readonly seen: ReadonlyArray<Seen>;
}
export const sessionManager: (replaced?: Partial<SessionManager.Service>) => Mock<SessionManager.SessionManager, SessionManager.Session>;
export const eventTracker: (replaced?: Partial<EventTracker.Service>) => Mock<EventTracker.EventTracker, EventTracker.Event>;
export const interceptorChain: (interceptors?: ReadonlyArray<Interceptor.Interceptor>) => Mock<InterceptorChain.InterceptorChain, Interceptor.Context>;
export const pauseController: (decide?: (pause: PauseController.Pause) => PauseController.Decision | undefined) => Mock<PauseController.PauseController, PauseController.Pause>;
export const tapeRecorder: () => Mock<TapeRecorder.TapeRecorder, TapeRecorder.Entry>;
export const services: (...mocks: ReadonlyArray<{
  readonly layer: Layer.Layer<never>;
}>) => Layer.Layer<Services.Services>;
export {};
}

declare module "released:signalbox/testing/MockAdapter" {
import * as Adapter from "released:signalbox/models/Adapter";
import type { Blueprint } from "released:signalbox/models/Blueprint";
import * as Capabilities from "released:signalbox/models/Capabilities";
import * as Catalogue from "released:signalbox/models/Catalogue";
import type { Citation } from "released:signalbox/models/Message";
import type { Message } from "released:signalbox/models/Message";
import { type AdapterError } from "released:signalbox/models/ModelError";
import { type InvalidBlueprint } from "released:signalbox/models/ModelError";
import * as Parameters from "released:signalbox/models/Parameters";
import type { ToolDefinition } from "released:signalbox/models/ToolDispatcher";
import * as Usage from "released:signalbox/models/Usage";
import * as Effect from "effect/Effect";
import type * as Layer from "effect/Layer";
export interface Request {
  readonly model: string;
  readonly system: string;
  readonly messages: ReadonlyArray<Message>;
  readonly params: Parameters.ForAdapter<typeof Parameters.Common.Type>;
  readonly tools: ReadonlyArray<ToolDefinition>;
}
export type Reply = string | {
  readonly text?: string;
  readonly toolCalls?: ReadonlyArray<{
    readonly name: string;
    readonly arguments?: unknown;
  }>;
  readonly stopReason?: Adapter.StopReason;
  readonly citations?: ReadonlyArray<Citation>;
  readonly usage?: Partial<Usage.Usage>;
};
export interface Options {
  readonly provider?: string;
  readonly models?: ReadonlyArray<Blueprint>;
  readonly replies?: ReadonlyArray<Reply> | ((request: Request) => Reply | Effect.Effect<Reply, AdapterError>);
}
export interface MockAdapter {
  readonly adapter: Adapter.Adapter;
  readonly requests: ReadonlyArray<Request>;
  readonly layer: Layer.Layer<never, InvalidBlueprint, Catalogue.Catalogue>;
}
export const model: (id: string, capabilities?: Partial<Capabilities.Capabilities>) => Blueprint;
export const make: ({ provider, models, replies }?: Options) => MockAdapter;
export {};
}
