import type * as Effect from "effect/Effect"

/** Suggests values for an argument from what is typed so far, and from the arguments that are already filled in. */
export type Completer<R = never> = (
  typed: string,
  others: Readonly<Record<string, string>>
) => Effect.Effect<ReadonlyArray<string>, unknown, R>

/** By argument name. */
export type Completers<R = never> = { readonly [argument: string]: Completer<R> | undefined }
