/** Which files a consultation may read, and where they may go. Without this service, file context is off. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

export interface Restriction {
  /** Patterns as in `.gitignore`, relative to each root, or absolute. */
  readonly paths: ReadonlyArray<string>
  /** The providers that may see these paths. No other may. */
  readonly only: ReadonlyArray<string>
}

export interface Options {
  /** Absolute folders. Relative paths in a call are tried against each in turn. */
  readonly roots: ReadonlyArray<string>
  /** @internal Whether a local client's own roots are used: before `roots` on stdio, and else in their place. */
  readonly clientRoots?: boolean | undefined
  /** @internal The `roots` that a client's have replaced. Restrictions are relative to them too. */
  readonly replacedRoots?: ReadonlyArray<string> | undefined
  /** Whether callers other than the local user may name files. Off by default: the files are the server's. */
  readonly remote?: boolean | undefined
  /** Patterns of files to send although they look secret. */
  readonly allowSecrets?: ReadonlyArray<string> | undefined
  readonly restrict?: ReadonlyArray<Restriction> | undefined
  /** One more folder that restrictions are relative to: that of the config file, like its other paths. */
  readonly base?: string | undefined
  /** Absolute files and folders that are never sent, such as the server's own state. */
  readonly never?: ReadonlyArray<string> | undefined
  /** What `~` stands for, and where git's global ignore file is looked for. */
  readonly home?: string | undefined
  /** `XDG_CONFIG_HOME`, where it is set. */
  readonly configHome?: string | undefined
}

export interface Service {
  /** Asked at the start of each consultation, so a change of the config holds from the next one. */
  readonly current: Effect.Effect<Options>
}

export class FileAccess extends Context.Tag("signalbox/FileAccess")<FileAccess, Service>() {}

/**
 * Access that does not change while the server runs.
 *
 * @example
 * import { FileAccess } from "signalbox/models"
 *
 * const files = FileAccess.layer({ roots: [process.cwd()], restrict: [{ paths: ["payroll/"], only: ["ollama"] }] })
 */
export const layer = (options: Options): Layer.Layer<FileAccess> =>
  Layer.succeed(FileAccess, { current: Effect.succeed(options) })
