/** Finds the simple commands in a shell command, also those that it hands to `sudo`, `sh -c` and the like. */
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash"

type Words = ReadonlyArray<string>

export interface Parsed {
  /** Without quotes, and with nothing expanded. A command that another starts follows that one. */
  readonly commands: ReadonlyArray<Words>
  /** The files that are read or written by redirection. */
  readonly redirects: Words
  /** Whether it may run something that `commands` lacks. */
  readonly unparsed: boolean
}

const MAX_CHARACTERS = 1024 * 1024
const MAX_DEPTH = 16

/** How a program's own arguments are told from the command that follows them. */
interface Usage {
  /** The short options that take a value. */
  readonly short?: string
  /** The same for long options. */
  readonly long?: string
  /** How many operands come before the command. */
  readonly operands?: number
}

const WRAPPERS = new Map<string, Usage>(
  Object.entries({
    sudo: { short: "CDghpRrTtUu", long: "chdir chroot close-from group host other-user prompt role type user" },
    doas: { short: "aCu" },
    env: { short: "aCu", long: "argv0 chdir unset" },
    exec: { short: "a" },
    flock: { short: "Ew", long: "timeout wait", operands: 1 },
    ionice: { short: "cn", long: "class classdata" },
    nice: { short: "n", long: "adjustment" },
    npx: { short: "p", long: "package" },
    stdbuf: { short: "eio", long: "error input output" },
    time: { short: "fo", long: "format output" },
    timeout: { short: "ks", long: "kill-after signal", operands: 1 },
    xargs: { short: "adEILnPs", long: "arg-file delimiter max-args max-chars max-procs" },
    builtin: {},
    busybox: {},
    command: {},
    nohup: {},
    setsid: {}
  })
)

const SHELL = /^(a|ba|da|fi|k|mk|z)?sh$/
const SHELL_USAGE: Usage = { short: "oO", long: "init-file rcfile" }
const OTHER_LANGUAGE = /^(cmd|powershell|pwsh)(\.exe)?$/i
/** The marks of a variable, a substitution or a pattern. */
const COMPUTED = /[$`*?)}\]]/

const takesValue = (option: string, { short = "", long = "" }: Usage): boolean =>
  option.startsWith("--")
    ? long.split(" ").includes(option.slice(2))
    : [...option].findIndex((letter) => short.includes(letter)) === option.length - 1

const splitOptions = (args: Words, usage: Usage): { readonly options: Words; readonly operands: Words } => {
  let at = 0
  while (/^([-+]|\w+=)/.test(args[at] ?? "")) {
    const word = args[at++] ?? ""
    if (word === "--") break
    if (/^[-+]/.test(word) && takesValue(word, usage)) at++
  }
  return { options: args.slice(0, at), operands: args.slice(at + (usage.operands ?? 0)) }
}

/** The value of an option, written after it or joined to it. `flag` matches the option, up to a joined value. */
const fromOption = (args: Words, flag: RegExp): Words => {
  const at = args.findIndex((word) => flag.test(word))
  return at < 0 ? [] : [args[at]?.replace(flag, "") ?? "", ...args.slice(at + 1)].filter((word) => word !== "")
}

const findActions = (args: Words): ReadonlyArray<Words> => {
  const actions: Array<Array<string>> = []
  let open: Array<string> | undefined
  for (const word of args) {
    if (open === undefined && /^-(exec|ok)(dir)?$/.test(word)) {
      open = []
      actions.push(open)
    } else if (word === ";" || word === "+") open = undefined
    else open?.push(word)
  }
  return actions
}

/** What a program is told to run: a command, a script, or `undefined` for a script that cannot be seen. */
type Started = Words | string | undefined

const startedByShell = (args: Words, input: string | undefined): ReadonlyArray<Started> => {
  const { options, operands } = splitOptions(args, SHELL_USAGE)
  const has = (letter: string) => options.some((word) => /^-[a-z]+$/i.test(word) && word.includes(letter))
  if (has("c")) return [operands[0]]
  if (options.includes("--version") || options.includes("--help")) return []
  if (has("s") || operands[0] === undefined || operands[0] === "/dev/stdin") return [input]
  return operands[0].startsWith("<(") ? [undefined] : []
}

const startedBy = (program: string, args: Words, input: string | undefined): ReadonlyArray<Started> => {
  if (SHELL.test(program) || program === "source" || program === ".") return startedByShell(args, input)
  if (OTHER_LANGUAGE.test(program)) return [undefined]
  if (program === "eval") return [args.join(" ")]
  if (program === "trap") return splitOptions(args, {}).operands.slice(0, 1)
  if (program === "watch") return [splitOptions(args, { short: "n", long: "interval" }).operands.join(" ")]
  if (program === "su") return [fromOption(args, /^(-l?c|--command=?)/)[0] ?? input]
  if (program === "find") return findActions(args)
  const usage = WRAPPERS.get(program)
  if (usage === undefined) return []
  const { options, operands } = splitOptions(args, usage)
  const split = /^(-i?S|--split-string=?)/
  if (program === "env" && options.some((word) => split.test(word))) return [`env ${fromOption(args, split).join(" ")}`]
  if (program === "flock" && /^(-c|--command)$/.test(operands[0] ?? "")) return [operands[1]]
  if (program === "command" && options.some((word) => /v/i.test(word))) return []
  // With no command, `sudo -s` is a shell that reads its input.
  if (operands.length === 0 && program === "sudo" && options.some((word) => /^-\w*[is]$/.test(word))) return [input]
  return [operands]
}

const wordsOf = ({ name, args }: Command): Words =>
  name === undefined ? [] : [name, ...args].map((word) => (word.type === "Word" ? word.value : word.text))

/** The text of a here-document or here-string. */
const inputOf = ({ redirects }: Command): string | undefined => {
  const given = redirects.findLast(({ type }) => type !== "Redirect")
  return given?.type === "HereDoc" ? given.body.text : given?.target?.value
}

/** Reads Bash. It never fails: whatever it cannot follow, or is past its limits, sets `unparsed`. */
export const parseShell = (source: string): Parsed => {
  const commands: Array<Words> = []
  const redirects: Array<string> = []
  let unparsed = false
  let room = 4 * MAX_CHARACTERS

  const addCommand = ([path, ...args]: Words, input: string | undefined, depth: number): void => {
    if (path === undefined) return
    const program = path.slice(path.lastIndexOf("/") + 1)
    commands.push([path, ...args])
    if (program !== path) commands.push([program, ...args])
    if (COMPUTED.test(program)) unparsed = true
    for (const started of startedBy(program, args, input)) add(started, input, depth + 1)
  }

  const visit = (node: SyntaxNode, depth: number): void => {
    if (depth > MAX_DEPTH || (node.type === "Script" && node.errors?.length)) unparsed = true
    if (depth > MAX_DEPTH) return
    if (node.type === "Command") add(wordsOf(node), inputOf(node), depth)
    if (node.type === "Redirect" && node.target !== undefined) {
      const isDescriptor = node.operator.endsWith("&") && /^\d*-?$/.test(node.target.value)
      if (!isDescriptor) redirects.push(node.target.value)
    }
    forEachChild(node, (child) => visit(child, child.type === "Script" ? depth + 1 : depth))
  }

  const add = (started: Started, input: string | undefined, depth: number): void => {
    room -= [started ?? ""].flat().reduce((sum, word) => sum + word.length, 0)
    if (started === undefined || depth > MAX_DEPTH || room < 0) unparsed = true
    else if (typeof started === "string") visit(parse(started), depth)
    else addCommand(started, input, depth)
  }

  try {
    add(source.length > MAX_CHARACTERS ? undefined : source, undefined, 0)
  } catch {
    // Other nesting, such as a very long sum, can overflow the stack.
    unparsed = true
  }
  return { commands, redirects, unparsed }
}
