/** Ollama drops what does not fit its window and answers anyway. The only sign is the count of tokens that it read. */
import type { Message } from "../../Message.js"
import type { Question } from "../common/turn.js"

const textsOf = (message: Message): ReadonlyArray<string> => {
  if (message.role === "assistant") return [message.text]
  return message.role === "tool"
    ? message.results.map((result) => result.text)
    : message.parts.map((part) => (part.type === "image" ? "" : part.text))
}

/** Tokenizers fold runs of spaces and rulers of one character, so each run counts once. */
const lengthOf = (text: string): number => {
  let length = 0
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) !== text.charCodeAt(at - 1)) length++
  return length
}

const USUAL_CHARACTERS_PER_TOKEN = 4
const MOST_CHARACTERS_PER_TOKEN = 7
/** No window is smaller, and the estimate is poor for less. */
const MIN_TOKENS = 1024

/** A server that cuts a prompt fills its window to within a few tokens, and windows tend to be powers of two. */
const fillsAWindow = (tokens: number): boolean => 2 ** Math.ceil(Math.log2(tokens)) - tokens <= 4

export const shortfall = ({ provider, system, messages }: Question, read: number): string | undefined => {
  const length = [system, ...messages.flatMap(textsOf)].reduce((sum, text) => sum + lengthOf(text), 0)
  const estimate = Math.round(length / USUAL_CHARACTERS_PER_TOKEN)
  const isShort = read < length / MOST_CHARACTERS_PER_TOKEN || (fillsAWindow(read) && read < estimate * 0.9)
  return read > 0 && estimate > MIN_TOKENS && isShort
    ? `Warning: '${provider}' read only ${read} of about ${estimate} tokens, so the model did not see the whole prompt. Give the server a larger window (for Ollama, OLLAMA_CONTEXT_LENGTH), or set contextWindow in the config to the one it has.`
    : undefined
}
