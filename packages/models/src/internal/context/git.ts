/**
 * Runs git's reading commands. A repository's config can name programs for git to start, and the repository may be a
 * stranger's, so every such setting is overridden. Git's output has not passed the guards: that is the caller's job.
 */
import { type ExecFileException, execFile } from "node:child_process"
import * as Path from "node:path"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import type { Options } from "../../FileAccess.js"
import * as Disk from "./disk.js"
import { mebibytes } from "./limits.js"

export class GitError extends Data.TaggedError("GitError")<{
  readonly reason: "NotInstalled" | "NoRepository" | "Refused" | "Failed" | "TooLarge" | "TimedOut"
  /** With `Failed` it is git's own complaint, which may name any file. It is for the caller, and not for a model. */
  readonly message: string
}> {}

export interface Repository {
  /** The top of the work tree. Commands run there, so the paths that they take and print are relative to it. */
  readonly top: string
  readonly environment: NodeJS.ProcessEnv
  /** Settings that switch off the drivers that the config defines. */
  readonly overrides: ReadonlyArray<string>
  /** The value in force of each setting, with every include followed. Sections and names are in lower case. */
  readonly config: ReadonlyMap<string, string>
}

export interface Limits {
  /** Of output. Default: 64 MiB. */
  readonly maxBytes?: number
  /** Default: 20 seconds. */
  readonly timeoutMs?: number
}

interface Run extends Limits {
  /** What git reads on its standard input. */
  readonly input?: Buffer | string | undefined
}

export interface Command extends Run {
  readonly name: keyof typeof COMMANDS
  /** Written in our code. A value that others chose goes in only as the end of a `--name=value`. */
  readonly options?: ReadonlyArray<string>
  /** Commits and ranges. They may come from anybody, and are never read as options. */
  readonly revisions?: ReadonlyArray<string>
  /** Relative to the top. They may come from anybody, and are never read as options or patterns. */
  readonly paths?: ReadonlyArray<string>
}

/** To look inside a submodule git starts another git, under a config whose drivers we have not switched off. */
const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short", "--ignore-submodules=dirty"]

/** The commands that may run, each with the options that it always gets. */
const COMMANDS = {
  blame: ["--no-textconv", "--no-ignore-revs-file"],
  "cat-file": ["blob"],
  diff: PLAIN_DIFF,
  log: [...PLAIN_DIFF, "--no-show-signature", "--encoding=UTF-8"],
  "ls-files": [],
  "ls-tree": [],
  "merge-base": [],
  "rev-list": [],
  "rev-parse": []
} satisfies Record<string, ReadonlyArray<string>>

const SETTINGS = [
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  "core.quotePath=false",
  // A refresh writes the index, which runs hooks. Without one, `diff --name-only` also lists files that were only touched.
  "diff.autoRefreshIndex=false",
  "format.pretty=medium",
  "gpg.program=",
  "gpg.ssh.program=",
  "gpg.x509.program=",
  // It decides what `-m` shows of a merge, which could be none of its files.
  "log.diffMerges=separate",
  "log.follow=false",
  // A mailmap may be any file on the disk.
  "mailmap.file=/dev/null",
  "safe.bareRepository=explicit"
]

/** Nothing else is passed on: other variables hold keys, or point git at another repository. */
const INHERITED = ["PATH", "HOME", "USERPROFILE", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"]

type Homes = Pick<Options, "home" | "configHome">

const environmentOf = (top: string, { configHome, home }: Homes): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
  ...(home !== undefined && { HOME: home }),
  XDG_CONFIG_HOME: configHome,
  LC_ALL: "C",
  GIT_CEILING_DIRECTORIES: Path.dirname(top),
  GIT_LITERAL_PATHSPECS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  // A partial clone fetches what it lacks. The empty list of protocols stops a git too old to know the first variable.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: ""
})

const execute = (
  { environment, overrides, top }: Repository,
  args: ReadonlyArray<string>,
  { input, maxBytes = 64 * 1024 * 1024, timeoutMs = 20_000 }: Run
): Effect.Effect<Buffer, GitError> => {
  const failure = (error: ExecFileException, complaint: string): GitError => {
    if (error.code === "ENOENT") return new GitError({ reason: "NotInstalled", message: "Git is not installed." })
    if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
      return new GitError({ reason: "TooLarge", message: `git ${args[0]} wrote more than ${mebibytes(maxBytes)}.` })
    }
    if (error.killed) {
      return new GitError({ reason: "TimedOut", message: `git ${args[0]} took more than ${timeoutMs / 1000} seconds.` })
    }
    return new GitError({ reason: "Failed", message: `git ${args[0]} failed: ${complaint.trim().slice(0, 500)}` })
  }
  const settings = [...SETTINGS, ...overrides].flatMap((setting) => ["-c", setting])
  const options = {
    // Windows looks for a program in the working folder first, so that must not be the repository.
    cwd: Path.dirname(process.execPath),
    env: environment,
    encoding: "buffer",
    maxBuffer: maxBytes,
    timeout: timeoutMs,
    killSignal: "SIGKILL",
    windowsHide: true
  } as const
  return Effect.async((resume, signal) => {
    const line = ["--no-pager", "-C", top, `--work-tree=${top}`, ...settings, ...args]
    try {
      const child = execFile("git", line, { ...options, signal }, (error, output, complaint) =>
        resume(error === null ? Effect.succeed(output) : Effect.fail(failure(error, String(complaint))))
      )
      // Git may fail before it has read its input, and its exit code then says so.
      child.stdin?.on("error", () => {}).end(input)
    } catch (error) {
      resume(Effect.fail(failure(error as ExecFileException, String(error))))
    }
  })
}

/** The records of a command that was given `-z`. */
export const records = (output: Buffer): Array<string> => output.toString().split("\0").filter(Boolean)

/** The nearest folder, from this one upwards, that holds a `.git`. */
export const topOf = (folder: string): string | undefined => {
  if (Disk.stat(Path.join(folder, ".git")) !== undefined) return folder
  return Path.dirname(folder) === folder ? undefined : topOf(Path.dirname(folder))
}

const refuse = (message: string): GitError => new GitError({ reason: "Refused", message })

/** The repository that holds a folder, given by its real path. Open it anew for each call: its config is read here. */
export const open = Effect.fnUntraced(function* (
  folder: string,
  homes: Homes,
  limits: Limits = {}
): Effect.fn.Return<Repository, GitError> {
  const top = topOf(folder)
  if (top === undefined) {
    return yield* new GitError({ reason: "NoRepository", message: `${folder} is not in a git repository.` })
  }
  const repository = { top, environment: environmentOf(top, homes), overrides: [], config: new Map() }
  const settings = records(yield* execute(repository, ["config", "--list", "-z"], limits))
  const config = new Map(
    settings.map((setting) => setting.split("\n", 2)).map(([key = "", value = "true"]) => [key, value])
  )
  // No option switches filters off, so each is emptied by name. The user's own go too: git-lfs obeys the repository.
  const drivers = [...config.keys()].filter((key) =>
    /^(?:filter\..*\.(?:clean|smudge|process|required)|merge\..*\.driver)$/s.test(key)
  )
  if (drivers.some((key) => /[=\ufffd]/.test(key))) {
    return yield* refuse(`The git config of ${top} has a filter or merge driver whose name cannot be overridden.`)
  }
  return { ...repository, config, overrides: drivers.map((key) => `${key}=`) }
})

/** What the command prints. Interruption ends the process. */
export const run = (repository: Repository, command: Command): Effect.Effect<Buffer, GitError> => {
  const { name, options = [], paths = [], revisions = [] } = command
  const option = revisions.find((revision) => /^-|^$|\0/.test(revision))
  if (option !== undefined) return refuse(`${JSON.stringify(option)} is not a commit or a range.`)
  // Given a path outside the repository, `git diff` compares any two files.
  const stray = paths.find((path) => Disk.within(repository.top, Path.resolve(repository.top, path)) === undefined)
  if (stray !== undefined) return refuse(`${JSON.stringify(stray)} is outside the repository.`)
  const takesPaths = name !== "cat-file" && name !== "rev-parse" && name !== "merge-base"
  const args = [name, ...COMMANDS[name], ...options, ...revisions, ...(takesPaths ? ["--", ...paths] : [])]
  return execute(repository, args, command)
}

const linesOf = (ids: ReadonlyArray<string>): string => [...new Set(ids)].map((id) => `${id}\n`).join("")

/** The size of each of these objects that the repository has. */
export const sizes = (
  repository: Repository,
  ids: ReadonlyArray<string>
): Effect.Effect<Map<string, number>, GitError> =>
  Effect.map(execute(repository, ["cat-file", "--batch-check", "--buffer"], { input: linesOf(ids) }), (output) => {
    const found = output.toString().matchAll(/^(\w+) \w+ (\d+)$/gm)
    return new Map(Array.from(found, ([, id = "", size]) => [id, Number(size)]))
  })

const HEADER_BYTES = 100

/** The content of each of these objects that the repository has. `maxBytes` limits their sum. */
export const objects = Effect.fnUntraced(function* (
  repository: Repository,
  ids: ReadonlyArray<string>,
  maxBytes: number = 64 * 1024 * 1024
): Effect.fn.Return<Map<string, Buffer>, GitError> {
  const run = { input: linesOf(ids), maxBytes: maxBytes + ids.length * HEADER_BYTES }
  const output = yield* execute(repository, ["cat-file", "--batch", "--buffer"], run)
  const contents = new Map<string, Buffer>()
  for (let at = 0; output.includes("\n", at); ) {
    const start = output.indexOf("\n", at) + 1
    const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ")
    if (size !== undefined) contents.set(id, output.subarray(start, start + Number(size)))
    at = size === undefined ? start : start + Number(size) + 1
  }
  return contents
})
