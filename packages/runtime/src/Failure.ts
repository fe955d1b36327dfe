/** How a command fails. Any error's `message` is printed; the tag decides the exit code. */
import * as Data from "effect/Data"

/** The command line is wrong. Exit code 2. */
export class UsageError extends Data.TaggedError("UsageError")<{ readonly message: string }> {}

/** The config is wrong. Exit code 2. */
export class ConfigError extends Data.TaggedError("ConfigError")<{ readonly message: string }> {}

/** The command could not do what was asked. Exit code 1. */
export class CommandError extends Data.TaggedError("CommandError")<{ readonly message: string }> {}

/** The command failed, and its output has already said how. Exit code 1. */
export class Reported extends Data.TaggedError("Reported") {}
