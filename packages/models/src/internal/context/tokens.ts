/**
 * A token count without a tokenizer. Each character costs what it adds, on average, after the one before it. The costs
 * were fitted to OpenAI's o200k tokenizer, on code in seven languages, prose, translations and random data, so that no
 * sample came out too low: an overestimate leaves part of the window unused, an underestimate costs a failed request.
 */
import type { Message } from "../../Message.js"

/** Above what the providers charge for a large image at their default detail. */
export const IMAGE_TOKENS = 2_500

/** Costs are in hundredths of a token, so that the loop stays in small integers. */
const UNIT = 100

const KINDS = [/[^\t -~]/, /[a-z]/, /[A-Z]/, /\d/, / /, /[^\w\s.]/, /\t/, /[_.]/]
const [LOWER, UPPER, DIGIT, SPACE, MARK, JOINER, BEYOND_ASCII] = [1, 2, 3, 4, 5, 7, 8]

/** A row for the kind before and a column for the kind that follows, in the order of `KINDS`. */
const AFTER_KIND = [
  [29, 17, 11, 81, 20, 44, 44, 168],
  [116, 13, 27, 89, 25, 51, 6, 36],
  [137, 19, 16, 137, 19, 169, 246, 57],
  [195, 115, 133, 0, 122, 104, 100, 99],
  [73, 33, 21, 182, 5, 47, 0, 51],
  [35, 82, 85, 124, 65, 31, 90, 69],
  [10, 59, 72, 200, 105, 98, 35, 43],
  [26, 40, 29, 112, 78, 41, 50, 91],
  [110, 242, 45, 100, 160, 122, 50, 42]
]

/** Within a word, how rare each letter from a to z is after each other. Words with rare pairs split into more tokens. */
const AFTER_LETTER = [
  "10106001104000906000010205",
  "10340308003037024421044895",
  "00130490060030050040073007",
  "01410909020067279103126913",
  "01000034537100000000520001",
  "06693545064035085000166807",
  "55990800155090034200059765",
  "06930560167363084000139499",
  "00000208078000005200506160",
  "04450535747676048402140455",
  "46450006039271976417920656",
  "00300022062067014420021405",
  "00500676056322005902264575",
  "09010005060100113100204408",
  "11003109100000016022000035",
  "09700527472031006020064919",
  "56496767656345443737054464",
  "06000004020000034000304608",
  "06040100060002013000020517",
  "19010090057003003010080209",
  "24050317039000405010398967",
  "19570606047553155996907568",
  "08750771053370063005760957",
  "16091457255939925490595235",
  "70343395048180004020961902",
  "06890586665255045495657774"
]
const LETTER_STEP = 15
const REPEATED_MARK = 11

const kinds = Uint8Array.from({ length: 129 }, (_, code) =>
  code === 128 ? BEYOND_ASCII : KINDS.findIndex((kind) => kind.test(String.fromCharCode(code)))
)

/** The cost of an ASCII character, at `previous * 128 + code`. 128 stands for any previous one beyond ASCII. */
const costs = Uint8Array.from({ length: 129 * 128 }, (_, pair) => {
  const [previous, code] = [pair >> 7, pair & 127]
  const [before, kind] = [kinds[previous] as number, kinds[code] as number]
  if (code === previous && (kind === MARK || kind === JOINER)) return REPEATED_MARK
  const isInWord = (kind === LOWER && before === LOWER) || ((kind === LOWER || kind === UPPER) && before === UPPER)
  const rarity = isInWord ? Number(AFTER_LETTER[(previous & 31) - 1]?.[(code & 31) - 1]) : 0
  return (AFTER_KIND[before]?.[kind] ?? UNIT) + rarity * LETTER_STEP
})

/** What a character adds when `run` others of its kind came just before it. */
const costInRun = (kind: number, run: number, isRepeated: boolean): number => {
  if (kind === LOWER) return run >= 10 ? 13 : 0
  if (kind === SPACE) return run === 1 ? 54 : 0
  if (kind === DIGIT) return run % 3 === 0 ? 105 : 0
  if (kind === UPPER) return run >= 8 ? 6 : 0
  return kind === MARK && run >= 3 && !isRepeated ? 49 : 0
}

/** Never more than one token for each UTF-8 byte; less only for scripts that every vocabulary covers. */
const costBeyondAscii = (code: number): number => {
  if (code >= 0x400 && code < 0x460) return 100 // Cyrillic
  if (code < 0x800) return 200
  if (code >= 0x3040 && code < 0x3100) return 150 // kana
  if (code >= 0x4e00 && code < 0xa000) return 240 // Han
  return code >= 0xd800 && code < 0xe000 ? 200 : 300 // half a surrogate pair is two bytes
}

/** `─`, `━` and `═`, which draw lines in comments and tables. A run of one merges into few tokens. */
const isRule = (code: number): boolean => code === 0x2500 || code === 0x2501 || code === 0x2550
const REPEATED_RULE = 25

/** For text unlike the samples. */
const MARGIN = 1.01

export const estimate = (text: string): number => {
  let total = 0
  let previous = 10
  let run = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code >= 128) {
      total += isRule(code) && code === text.charCodeAt(index - 1) ? REPEATED_RULE : costBeyondAscii(code)
      previous = 128
      continue
    }
    const kind = kinds[code] as number
    run = kind === kinds[previous] ? run + 1 : 0
    total += (costs[(previous << 7) | code] as number) + (run === 0 ? 0 : costInRun(kind, run, code === previous))
    previous = code
  }
  return Math.ceil((total * MARGIN) / UNIT)
}

const ENCRYPTED = /encrypted|signature|^data$/i
/** Encrypted text is billed as what it hides. A recorded search had 3.1 characters of it for each token. */
const ENCRYPTED_PER_TOKEN = 3

/** A provider's own form of a reply also holds reasoning, and the pages that a search found. */
const ofReplay = (value: unknown, key = ""): number => {
  if (typeof value === "string")
    return ENCRYPTED.test(key) ? Math.ceil(value.length / ENCRYPTED_PER_TOKEN) : estimate(value)
  if (typeof value !== "object" || value === null) return 0
  return Object.entries(value).reduce((sum, [name, member]) => sum + ofReplay(member, name), 0)
}

export const ofMessage = (message: Message): number => {
  if (message.role === "tool") return message.results.reduce((sum, { text }) => sum + estimate(text), 0)
  if (message.role === "assistant") {
    return Math.max(estimate(message.text + JSON.stringify(message.toolCalls)), ofReplay(message.replay?.data))
  }
  return message.parts.reduce((sum, part) => sum + (part.type === "image" ? IMAGE_TOKENS : estimate(part.text)), 0)
}
