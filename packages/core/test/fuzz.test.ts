/** The readers of text that lie under every message. */
import { envelopeOf } from "@signalbox/protocol/Envelope"
import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import { canonical, printJson, tryParseJson } from "@signalbox/shared/Json"
import { findSecrets, findThroughEscapes } from "@signalbox/shared/Secrets"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import { Either } from "effect"
import { expect } from "vitest"
import { Pattern } from "../src/internal/rules/Pattern.js"
import { fuzzText, piecesOf } from "./fuzzText.js"

const json = piecesOf(
  String.raw`{ } [ ] " , : \ \" \\ - . e E+ 0 9 1.0 1e400 null "id" "jsonrpc":"2.0" "result": "method": "__proto__":`
)
const message =
  '{"jsonrpc":"2.0","id":9007199254740993,"result":{"a":[1.0,-0,1e-400,0.10000000000000001],"b":"1.0\\""}}'

fuzzText("JSON with exact numbers", {
  pieces: json,
  samples: [message, "[1.50,1e3]", "12345678901234567890"],
  read: (text) => {
    const value = tryParseJson(text)
    expect(value === undefined).toBe(Either.isLeft(Either.try(() => JSON.parse(text))))
    if (value === undefined || JsonRpc.parse(`{"jsonrpc":"2.0","id":1,"result":{"a":${text}}}`)._tag !== "Result")
      return
    const printed = printJson([value])
    expect(printJson(tryParseJson(printed))).toBe(printed)
    expect(JSON.stringify(JSON.parse(printed))).toBe(JSON.stringify([JSON.parse(text)]))
    expect(canonical(tryParseJson(canonical(value)))).toBe(canonical(value))
  }
})

fuzzText("the envelope of a message", {
  pieces: json,
  samples: ['{"jsonrpc":"2.0","id":7,"result":{"id":8}}', '{"result":{"id":8},"jsonrpc":"2.0","id":"x"}'],
  read: (text) => {
    const [envelope, parsed] = [envelopeOf(text), JsonRpc.parse(text)]
    // A large answer is handed to its call by this id, before it is parsed.
    if (parsed._tag === "Result" && typeof parsed.id === "number" && envelope?.id !== undefined) {
      expect(envelope.id).toBe(parsed.id)
    }
  }
})

const expectWithin = (text: string, spans: ReadonlyArray<{ readonly start: number; readonly end: number }>) =>
  expect(spans.filter(({ start, end }) => start < 0 || start > end || end > text.length)).toEqual([])

const escapes = String.raw`\ \\ \" \u0061 \x61 %61 %C3%A9 &amp; &#97; \u001b[1m " '`

fuzzText("secrets in text", {
  pieces: piecesOf(
    `${escapes} password token api_key = : , | { } [ ] < > - -- Bearer https:// @ ghp_ sk- aB3xK9 name value -----BEGIN PRIVATE KEY-----`
  ),
  samples: [
    '{"name":"TOKEN","value":"aB3xK9aB3xK9aB3xK9"}',
    "db:\n  password: |\n    aB3xK9aB3xK9\n",
    "user,password\nann,aB3xK9aB3xK9\n",
    "curl -H 'Authorization: Bearer aB3xK9aB3xK9' https://ann:aB3xK9@example.test --token=aB3xK9aB3xK9",
    "-----BEGIN PRIVATE KEY-----\naB3xK9aB3xK9aB3xK9aB3xK9\n-----END PRIVATE KEY-----"
  ],
  read: (text) => expectWithin(text, findSecrets(text, { known: ["aB3xK9aB3xK9"], onNamed: () => {} }))
})

const address = new Pattern(String.raw`[\w.]+@\w+(?:.*;)?`)

fuzzText("a pattern under escapes", {
  pieces: piecesOf(`${escapes} @ . ; 🙂`),
  samples: [String.raw`{"to":"{\"cc\":\"a%40b\"}"}`],
  read: (text) =>
    expectWithin(
      text,
      findThroughEscapes(text, (reading) => address.findAll(reading))
    )
})

fuzzText("lengths of time", {
  pieces: piecesOf("0 9 . - e ms s d nanos micros seconds weeks Infinity"),
  samples: ["30s", "1.5 hours", "10 nanos"],
  read: (text) => TimeSpan.isTimeSpan(text) && expect(TimeSpan.toMillis(text)).toBeGreaterThanOrEqual(0)
})
