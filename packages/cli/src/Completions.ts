/**
 * Completion scripts, from the help pages. @effect/cli's own offer flags that this command does not have. Each script
 * first follows the words typed so far to a page, named like `/pauses/list`, then offers what that page takes.
 */

import { shellWord } from "@signalbox/shared/Quoting"
import { completions, type Page, sentence } from "./Help.js"

type Option = Page["options"][number]
type Offer = readonly [word: string, description: string]

interface Stop {
  readonly key: string
  /** Its subcommands, or the choices of its argument. */
  readonly words: ReadonlyArray<Offer>
  readonly options: ReadonlyArray<Option>
}

const help: Option = { label: "--help", flags: ["--help"], description: "Show help", optional: true, takesValue: false }

const stopsOf = (page: Page): ReadonlyArray<Stop> => {
  const words = page.subcommands.map(({ name, description }): Offer => [name, sentence(description)])
  const key = page.path.map((word) => `/${word}`).join("")
  return [{ key, words, options: [...page.options, help] }, ...page.subcommands.flatMap(stopsOf)]
}

const flagsOf = ({ options }: Stop): ReadonlyArray<Offer> =>
  options.flatMap(({ flags, description }) => flags.map((flag): Offer => [flag, sentence(description)]))

/** The label ends in the value's name, or in its choices. */
const valueName = ({ label }: Option): string => label.split(" ").at(-1) ?? ""
const takesFile = (option: Option): boolean => /^(FILE|FOLDER|TAPE)$/.test(valueName(option))
const choicesOf = (option: Option): string =>
  /^[a-z][\w|-]*$/.test(valueName(option)) ? valueName(option).replaceAll("|", " ") : ""

const keysOf = (stops: ReadonlyArray<Stop>): ReadonlyArray<string> => stops.flatMap(({ key }) => key || [])

const valueCases = (stops: ReadonlyArray<Stop>, complete: (option: Option) => string): string =>
  stops
    .flatMap(({ key, options }) =>
      options
        .filter(({ takesValue }) => takesValue)
        .map(
          (option) => `    ${option.flags.map((flag) => `${key}:${flag}`).join("|")}) ${complete(option)}; return ;;`
        )
    )
    .join("\n")

const bash = (stops: ReadonlyArray<Stop>): string => {
  const plain = (offers: ReadonlyArray<Offer>) => shellWord(offers.map(([word]) => word).join(" "))
  const value = (option: Option) =>
    takesFile(option)
      ? ":"
      : `compopt +o default 2>/dev/null; COMPREPLY=($(compgen -W '${choicesOf(option)}' -- "$now"))`
  return `_signalbox() {
  local at= word offers flags now=\${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == -- ]] && return
    case "$at/$word" in ${keysOf(stops).join("|")}) at=$at/$word ;; esac
  done
  case "$at:\${COMP_WORDS[COMP_CWORD-1]}" in
${valueCases(stops, value)}
  esac
  case "$at" in
${stops.map((stop) => `    '${stop.key}') offers=${plain(stop.words)} flags=${plain(flagsOf(stop))} ;;`).join("\n")}
  esac
  [[ $now == -* ]] && offers=$flags
  COMPREPLY=($(compgen -W "$offers" -- "$now"))
}
complete -o default -F _signalbox signalbox`
}

const zsh = (stops: ReadonlyArray<Stop>): string => {
  const described = (offers: ReadonlyArray<Offer>) => `(${offers.map((offer) => shellWord(offer.join(":"))).join(" ")})`
  const value = (option: Option) => (takesFile(option) ? "_files" : `compadd -- ${choicesOf(option)}`)
  return `#compdef signalbox
_signalbox() {
  local at= word
  local -a offers flags
  for word in "\${(@)words[2,CURRENT-1]}"; do
    [[ $word == -- ]] && { _files; return }
    case "$at/$word" in ${keysOf(stops).join("|")}) at=$at/$word ;; esac
  done
  case "$at:\${words[CURRENT-1]}" in
${valueCases(stops, value)}
  esac
  case "$at" in
${stops.map((stop) => `    '${stop.key}') offers=${described(stop.words)} flags=${described(flagsOf(stop))} ;;`).join("\n")}
  esac
  if [[ $PREFIX == -* ]]; then _describe option flags
  elif (( $#offers )); then _describe command offers
  else _files
  fi
}
if [[ $funcstack[1] == _signalbox ]]; then _signalbox "$@"; else compdef _signalbox signalbox; fi`
}

const fish = (stops: ReadonlyArray<Stop>): string => {
  const about = (description: string) => `-d '${sentence(description).replace(/['\\]/g, "\\$&")}'`
  const flag = (option: Option) => [
    ...option.flags.map((each) => (each.startsWith("--") ? `-l ${each.slice(2)}` : `-s ${each.slice(1)}`)),
    ...(option.takesValue ? [takesFile(option) ? "-r -F" : `-x -a '${choicesOf(option)}'`] : []),
    about(option.description)
  ]
  const lines = stops.flatMap(({ key, words, options }) =>
    [
      ...words.map(([word, description]) => `-f -a ${word} ${about(description)}`),
      ...options.map((option) => flag(option).join(" "))
    ].map((rest) => `complete -c signalbox -n '__signalbox_at "${key}"' ${rest}`)
  )
  return `function __signalbox_at
  set -l at ''
  for word in (commandline -opc)[2..-1]
    test "$word" = --; and return 1
    contains -- "$at/$word" ${keysOf(stops).join(" ")}; and set at "$at/$word"
  end
  test "$at" = "$argv[1]"
end
${lines.join("\n")}`
}

const scripts = new Map(Object.entries({ bash, fish, zsh }))

/** `undefined` for a shell that is not known. */
export const script = (shell: string, commands: ReadonlyArray<Page>): string | undefined => {
  const version = { ...help, flags: ["--version"], description: "Print the version" }
  const names = [...commands, completions].map(
    ({ path, description }): Offer => [path.join(" "), sentence(description)]
  )
  return scripts.get(shell)?.([
    { key: "", words: names, options: [help, version] },
    { key: "/completions", words: [...scripts.keys()].map((name) => [name, `For ${name}`]), options: [help] },
    ...commands.flatMap(stopsOf)
  ])
}
