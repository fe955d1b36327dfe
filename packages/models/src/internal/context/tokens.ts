/**
 * A token count without a tokenizer. Providers' tokenizers differ and most are not public, so this errs upwards:
 * an overestimate leaves part of the window unused, an underestimate costs a failed request.
 */
import type { Message } from "../../Message.js"

/** Above what the providers charge for a large image at their default detail. */
export const IMAGE_TOKENS = 2_500

/** Costs are in hundredths of a token, so that the loop stays in small integers. */
const UNIT = 100
/** A consonant after two others suggests letters that no vocabulary holds as a word. */
const CLUSTER_COST = 60

const OTHER = 0
const LOWER = 1
const UPPER = 2
const DIGIT = 3
const SPACE = 4
const MARK = 5

const kindOf = (character: string): number => {
  if (/[a-z]/.test(character)) return LOWER
  if (/[A-Z]/.test(character)) return UPPER
  if (/[0-9]/.test(character)) return DIGIT
  if (character === " ") return SPACE
  return /[!-~]/.test(character) ? MARK : OTHER
}

const kinds = Uint8Array.from({ length: 128 }, (_, code) => kindOf(String.fromCharCode(code)))
const consonants = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[b-df-hj-np-tv-xz]/.test(String.fromCharCode(code)))
)

/** The cost of an ASCII character, at `previous kind * 8 + its kind`. */
const costs = Uint8Array.from({ length: 48 }, (_, pair) => {
  const [previous, kind] = [pair >> 3, pair & 7]
  if (kind === LOWER) return previous === LOWER ? 20 : previous === UPPER ? 45 : previous === DIGIT ? 100 : 55
  if (kind === UPPER) return previous === UPPER ? 70 : previous === SPACE ? 70 : 100
  if (kind === SPACE) return previous === SPACE ? 8 : previous === OTHER ? 100 : 20
  if (kind === MARK) return previous === MARK ? 78 : 65
  if (kind === DIGIT) return previous === SPACE ? 180 : 100
  return 100
})

/** Never more than one token for each UTF-8 byte; less only for scripts that every vocabulary covers. */
const costBeyondAscii = (code: number): number => {
  if (code >= 0x400 && code < 0x460) return 100 // Cyrillic
  if (code < 0x800) return 200
  if (code >= 0x3040 && code < 0x3100) return 150 // kana
  if (code >= 0x4e00 && code < 0xa000) return 240 // Han
  return code >= 0xd800 && code < 0xe000 ? 200 : 300 // half a surrogate pair is two bytes
}

export const estimate = (text: string): number => {
  let total = 0
  let previous = OTHER
  let cluster = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code >= 128) {
      total += costBeyondAscii(code)
      previous = OTHER
      cluster = 0
      continue
    }
    const kind = kinds[code] as number
    cluster = (cluster + 1) * (consonants[code] as number)
    total += (costs[(previous << 3) | kind] as number) + (cluster > 2 ? CLUSTER_COST : 0)
    previous = kind
  }
  return Math.ceil(total / UNIT)
}

export const ofMessage = (message: Message): number => {
  if (message.role === "tool") return message.results.reduce((sum, { text }) => sum + estimate(text), 0)
  if (message.role === "assistant") return estimate(message.text + JSON.stringify(message.toolCalls))
  return message.parts.reduce((sum, part) => sum + (part.type === "image" ? IMAGE_TOKENS : estimate(part.text)), 0)
}
