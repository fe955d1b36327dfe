/** Secrets as programs print them. All are made up, and tokens are joined here so that no scanner finds one. */
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are other programs' texts
import { generateKeyPairSync } from "node:crypto"
import { inspect } from "node:util"
import { describe, expect, it } from "@effect/vitest"
import { parseJson, printJson } from "@signalbox/shared/Json"
import * as FastCheck from "effect/FastCheck"
import { stabilise } from "../../src/internal/tape/stabilise.js"
import * as Redaction from "../../src/Redaction.js"
import { call, said } from "./entries.js"

const tail = "a1B2c3D4e5F6".repeat(3)
const token = `gh${"p"}_${tail}`
const redact = <A>(value: A, known: ReadonlyArray<string> = []): A => Redaction.make(known).value(value)

/** As Go writes JSON. */
const goJson = (value: unknown) =>
  JSON.stringify(value).replace(/[&<>]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`)
/** As Python and PHP write it. */
const asciiJson = (value: unknown) =>
  JSON.stringify(value)
    .replaceAll("/", "\\/")
    .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
const coloured = (code: string, text: string) => `\x1b[${code}m${text}\x1b[0m`
const eachLine = (text: string, change: (line: string, number: number) => string) =>
  text
    .split("\n")
    .map((line, index) => change(line, index + 1))
    .join("\n")

/** What the tools between a secret and a tape do to a text. */
const printers: Record<string, (text: string) => string> = {
  "as it is": (text) => text,
  "with CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "removed in a diff": (text) => eachLine(text, (line) => `-${line}`),
  "added in a coloured diff": (text) => eachLine(text, (line) => coloured("32", "+") + coloured("32", line)),
  "from cat -n": (text) => eachLine(text, (line, number) => `${String(number).padStart(6)}\t${line}`),
  "from an agent's file reader": (text) => eachLine(text, (line, number) => `${String(number).padStart(6)}→${line}`),
  "from grep -Hn": (text) => eachLine(text, (line, number) => `deploy/app.conf:${number}:${line}`),
  "in JSON": (text) => JSON.stringify({ out: text, code: 0 }),
  "in Go's JSON, in JSON": (text) => goJson({ body: goJson({ out: text, code: 0 }) }),
  "in JSON Lines after a heading": (text) => `Found 2:\n{"n":1}\n${asciiJson({ out: text })}\n`
}

/** `«` and `»` mark what must go. The rest must stay. */
const marked = [
  `«${token}»`,
  `url = https://«${token}»@github.example/a.git`,
  `«sk-${"proj"}-${tail}», _«xox${"b"}-${tail}»`,
  '{"user": "al", "password": "«two words»", "n": 1}',
  '{"apiKey":"«a\\"b\\\\»","next":"stays"}',
  '{"set-cookie":["«sid=abc; Path=/»","«b=2»"],"vary":["origin"]}',
  '{\n  "credentials": {\n    "id": "«AB12cd»",\n    "on": true\n  },\n  "page": "two"\n}',
  '{"name":"DB_PASSWORD","value":"«letmein»"}',
  '["--port", "80", "--api-key", "«letmein»"]',
  "{'user': 'al', 'passwd': '«letmein»'}",
  "{ user: 'al', clientSecret: '«letmein»' }",
  "$VAR1 = { 'password' => '«let me in»' };",
  'const dbPassword: string = "«letmein»"',
  "db:\n  user: al\n  password: «letmein»\n  port: 5432",
  "db:\n  password: «Tr0ub4&dor<x>/z» # rotated\n  port: 5432",
  "passphrase: «correct horse battery staple»",
  "api_key: '«it''s-1»'",
  "secret: |\n  «first1»\n  «second2»\nport: 80",
  "set-cookie:\n  - «sid=abc123; Path=/»\n  - «b=2»\nvary: origin",
  "env:\n- name: DB_PASSWORD\n  value: «letmein»\n- name: PORT\n  value: http",
  "    client-key-data: «bWFkZXVwMTIz»",
  '[db]\npassword = "«letmein»"\nport = 5432',
  `[default]\naws_secret_access_key = «ab/${tail}»\nregion = us-east-1`,
  '--b\nContent-Disposition: form-data; name="password"\n\n«letmein»\n--b--',
  "spring.datasource.password=«letmein»",
  "DB_PASS=«let$me;in»\nPORT=1",
  'declare -x PGPASSWORD="«a b\\$c»"',
  "export DB_PASSWORD_PROD='«a'\\''b»'",
  `STRIPE_KEY=«${tail}»`,
  "SECRET_KEY_BASE=«0a1b2c»",
  "//registry.example/:_authToken=«0a1b-2c3d»",
  "Server=db;User Id=sa;Password=«letmein»;Encrypt=true",
  "level=info user=al password=«letmein» took=3ms",
  "map[password:«letmein» user:al]",
  "map[Set-Cookie:[«sid=abc; Path=/»] Vary:[Origin]]",
  "> Authorization: Token «0a1b2c3d»\n> Accept: */*",
  "< set-cookie: «sid=abc; Path=/; HttpOnly»\n< vary: origin",
  "curl -H 'X-Api-Key: «0a1b2c3d»' -u al:«letmein» https://api.example",
  "psql --password «hunter2» --host db",
  "mysql -u root -p«letmein» shop",
  "https://api.example/x?page=2&access_token=«abc%2Fd»&q=1",
  `https://files.example/x?X-Amz-Signature=«${tail}»&v=1`,
  "redis://:«p@ss»@cache:6379/0",
  `https://hooks.slack.com/services/T01/B02/«${tail}»`,
  "<user>al</user><password>«letmein»</password>",
  '<add key="ApiKey" value="«letmein»" />',
  "CREATE ROLE al LOGIN PASSWORD '«letmein»';",
  "machine git.example login al password «letmein»",
  "The new password: «hunter2!» works",
  "Your password is «hunter2».",
  "al:«letmein»@tcp(db:3306)/shop",
  "users:\n  - password: |\n      «first1»\n    name: al",
  "API Key: «0a1b2c3d»",
  "bind 127.0.0.1\nrequirepass «hunter2»",
  "HOME=/root\nDB_PASSWORD=«let me in»\nPORT=1",
  "DB_PASSWORD=«letmein» node app.js",
  "POSTGRES_PASSWORD: «mysecretpassword»",
  "x-api-key: «letmein»",
  "define('DB_PASSWORD', '«letmein»');",
  "Config(user=al, password=«letmein»)",
  "credentials:\n  user: al\n  pin: «0a1b2c3d»\nregion: eu1west1",
  "apiVersion: v1\ndata:\n  url: «bWFkZXVw»\nkind: Secret\ntype: Opaque",
  '{"kind":"Secret","data":{"url":"«bWFkZXVw»"},"type":"Opaque"}',
  "<key>Password</key><string>«letmein»</string>",
  '{\n  "Name": "/prod/db",\n  "Type": "SecureString",\n  "Value": "«let{me}in»",\n  "Version": 1\n}',
  '[{"Name":"/db/password","Type":"String","Value":"«letmein»"},{"Name":"/db/user","Type":"String","Value":"reader"}]',
  '{"ParameterKey":"DBPassword","ParameterValue":"«letmein»"}',
  '{"url":{"sensitive":true,"type":"string","value":"«letmein»"},"zone":{"sensitive":false,"value":"europe"}}',
  '[{"name":"sid","value":"«abc123»","domain":"shop.example","httpOnly":true}]',
  `{"kty":"EC","x":"${tail}x","d":"«${tail}d»"}`,
  '{"SecretBinary":"«bWFkZXVw»"}',
  '- textbox "Password" [active] [ref=e5]: «let me in»\n- textbox "Name" [ref=e6]: al',
  "await page.getByRole('textbox', { name: 'Password' }).fill('«letmein»');",
  "web-1  | password: «letmein»",
  "^a1b2c3d (Al 2026-01-01 10:00:00 +0000 3)   password: «letmein»",
  "Key         Value\n---         -----\npassword    «letmein»\nusername    reader",
  "setenv DB_PASSWORD «hunter2»",
  'array(1) {\n  ["password"]=>\n  string(7) "«letmein»"\n}',
  "password: !!binary |\n  «bWFkZXVw»\nport: 80",
  'psk="«letmein»"',
  "redis-cli -h cache -a «letmein» ping",
  "db.example:5432:shop:al:«letmein»",
  "shop.example\tFALSE\t/\tTRUE\t0\tsid\t«abc123»"
]

describe.each(Object.entries(printers))("printed %s", (_, print) => {
  it("each secret goes, and nothing else", () => {
    const shown = marked.map((text) => redact(print(text.replace(/[«»]/g, ""))))
    expect(shown).toEqual(marked.map((text) => print(text.replace(/«.*?»/g, "[redacted]"))))
  })

  const pem = String(
    generateKeyPairSync("ec", { namedCurve: "P-384" }).privateKey.export({ type: "pkcs8", format: "pem" })
  ).trim()
  const lines = pem.split("\n")

  it.each([
    ["a whole private key", `before\n${pem}\nafter`],
    ["the start of one", `before\n${lines.slice(0, 3).join("\n")}\n\nafter, and more`],
    ["the end of one", `before\n${lines.slice(2).join("\n")}\nafter`]
  ])("%s goes", (_, text) => {
    const shown = redact(print(text))
    expect(shown).toMatch(/before.*\[redacted\].*after/s)
    const pieces = lines.slice(1, -1).flatMap((line) => line.match(/\w{8}/g) ?? [])
    expect(pieces.filter((piece) => shown.includes(piece))).toEqual([])
  })

  it("a known value goes", () => {
    const known = `a&b<c> "é/😀\\n%41'`
    expect(redact(print(`is ${known}.`), [known])).toBe(print("is [redacted]."))
  })
})

it.each([
  ["a URL", encodeURIComponent],
  ["a form", (text: string) => new URLSearchParams({ q: text }).toString().slice(2)],
  ["HTML", (text: string) => text.replaceAll("&", "&amp;").replaceAll("'", "&#x27;")],
  ["Python's bytes", (text: string) => text.replace("é", "\\xc3\\xa9")],
  ["a shell", (text: string) => text.replaceAll("'", "'\\''")],
  ["printf %q", (text: string) => text.replace(/[ &']/g, "\\$&")],
  ["grep's colours", (text: string) => text.replace("&", "\x1b[01;31m\x1b[K&\x1b[m\x1b[K")],
  ["base64", (text: string) => Buffer.from(text).toString("base64").replace(/=+$/, "")]
])("a known value goes as %s writes it", (_, write) => {
  const known = "Tr0u b4&dor'é/z"
  expect(redact(`(${write(known)})`, [known])).toBe("([redacted])")
})

it.each(["a:", "al:", "ali:"])("a known value goes from the base64 of a text that begins with %s", (user) => {
  expect(redact(btoa(`${user}Tr0ub4&dor-z\n`), ["Tr0ub4&dor-z"])).toMatch(/^.{3,6}\[redacted\].{0,4}$/)
})

it.each([
  ["Ed25519", () => generateKeyPairSync("ed25519"), "pkcs8"],
  ["P-256", () => generateKeyPairSync("ec", { namedCurve: "P-256" }), "pkcs8"],
  ["P-256", () => generateKeyPairSync("ec", { namedCurve: "P-256" }), "sec1"],
  ["RSA", () => generateKeyPairSync("rsa", { modulusLength: 2048 }), "pkcs8"],
  ["RSA", () => generateKeyPairSync("rsa", { modulusLength: 2048 }), "pkcs1"]
] as const)("a private key of %s goes without its markers, and its public key stays: %#", (_, generate, type) => {
  const { privateKey, publicKey } = generate()
  const open = publicKey.export({ type: "spki", format: "der" }).toString("base64")
  const print = (key: string) => `keys.txt:2:${key}\nkeys.txt:3:${open}`
  expect(redact(print(privateKey.export({ type, format: "der" }).toString("base64")))).toBe(print("[redacted]"))
})

it("colours stay where they were", () => {
  const print = (password: string) => inspect({ user: "al", password, "set-cookie": [password] }, { colors: true })
  expect(redact(print("hunter2"))).toBe(print("[redacted]"))
  const jq = (value: string) =>
    `${coloured("34;1", '"token"')}${coloured("1;39", ": ")}${coloured("0;32", `"${value}"`)}`
  expect(redact(jq("abcdef"))).toBe(jq("[redacted]"))
})

it("JSON in text stays JSON, with its numbers", () => {
  const nested = (password: unknown, pins: unknown) =>
    printJson({ id: parseJson("12345678901234567891"), body: JSON.stringify({ password, secrets: pins, ok: true }) })
  expect(redact(nested(1234, [1, { pin: 2.5 }]))).toBe(nested("[redacted]", ["[redacted]", { pin: "[redacted]" }]))
})

it.each([
  " id | name | password\n----+------+---------\n  1 | al   | «letmein»\n  2 | bo   | «hunter2»\n(2 rows)",
  "+----+---------+\n| id | api_key |\n+----+---------+\n|  1 | «0a1b2c3» |\n+----+---------+",
  'id,password,name\n1,"«a,b1»",al\n2,«hunter2»,bo',
  "id;password\n1;«letmein»",
  "id\ttoken\n1\t«0a1b2c3d»\n2\tWETH",
  "-[ RECORD 1 ]--\nname     | al\npassword | «hunter2»"
])("a table's column goes: %#", (text) => {
  expect(redact(text.replace(/[«»]/g, ""))).toBe(text.replace(/«.*?»/g, "[redacted]"))
})

it("a value goes by the name beside it, and a key's lines by the line before them", () => {
  const given = (secret: string, line: string) => ({
    env: [
      { name: "DB_PASSWORD", value: secret },
      { name: "PORT", value: "http" }
    ],
    parameter: { Name: "/prod/db", Type: "SecureString", Value: secret },
    typed: [
      { element: "Password field", text: secret },
      { element: "Name field", text: "al" }
    ],
    args: ["--token", secret, "--port", "80"],
    headers: [
      ["Set-Cookie", secret],
      ["Vary", "Cookie", "Origin"]
    ],
    lines: [`-----BEGIN ${"PRIVATE"} KEY-----`, line, `-----END ${"PRIVATE"} KEY-----`, tail]
  })
  expect(redact(given("a=1", tail))).toEqual(given("[redacted]", "[redacted]"))
})

it("no string of JSON is taken for the start or the end of another", () => {
  const pieces = ["password", "Cookie", "--password ", "token=", ": ", "'", '"', "\\", "[", "{", "\n", "%22", "a1b2c3d"]
  const text = FastCheck.array(FastCheck.constantFrom(...pieces), { maxLength: 5 }).map((parts) => parts.join(""))
  const keepsJson = FastCheck.property(text, text, (before, after) => {
    const inner = JSON.stringify({ before, password: "letmein", after: [after, 1] })
    const shown = redact(JSON.stringify({ inner }))
    expect(JSON.parse(JSON.parse(shown).inner)).toMatchObject({
      password: "[redacted]",
      after: [expect.any(String), 1]
    })
    expect(redact(`10:00 INFO ${inner}`)).not.toContain("letmein")
  })
  FastCheck.assert(keepsJson, { seed: 1, numRuns: 1000 })
})

it("members whose keys are secrets all stay", () => {
  expect(redact({ [token]: 1, [`${token}x`]: 2 })).toEqual({ "[redacted]": 1, "[redacted] 2": 2 })
})

it.each([
  "const token = await getToken(user)\nconst secret = process.env.SECRET\nthis.password = password",
  "interface Login {\n  password: string\n  token?: Token\n  apiKey: Redacted<string>\n  secret: SecretStr\n}",
  "connect(user=user, password=password, token=tok)\ntoken = tokens[0]\nsecret = None",
  'const answer = prompt("Password: ") + hint("x")\nlog("token:", token, "done")',
  'if (token === "(") return\nfetch(url, { credentials: "include", auth: { user, pass } })',
  "headers: { Authorization: `Bearer ${token}`, cookie: jar.get(url) }",
  "password: ${DB_PASSWORD}\ntoken: ${{ secrets.TOKEN }}\nAPI_KEY=$KEY\nsecret: <your secret>\nPASSWORD=",
  "permissions:\n  id-token: write\nsecrets: inherit\nprivate_key: /etc/ssl/server.pem",
  "    password: The user's password.\nInvalid token: expired\npass: 12\nfail: 0\nPWD=/home/al",
  '{"dependencies": {"cookie": "^0.7.1", "jsonwebtoken": "9.0.2"}, "node_modules/cookie": {"dev": 1}}',
  '{"password": {"type": "string", "minLength": 8}, "required": ["password", "user"]}',
  '{"label":"Enter password:","max_tokens":5,"nextPageToken":"a1b2c3","token":"USDC","secret":false}',
  `{"key":"${tail}","signature":"${tail}"}`,
  "src/token:12:use token::Kind;\narn:aws:secretsmanager:us-east-1:1:secret:prod-db1",
  "sk-fading-circle-spinner-wrapper npm_package_config_registry_url task-management-system-overview",
  `if (pem.startsWith("-----BEGIN ${"PRIVATE"} KEY-----")) strip(pem, "-----END ${"PRIVATE"} KEY-----")`,
  "| Field | Type |\n|---|---|\n| password | varchar(255) |\n| token | text |",
  "Use --password to sign in, or --token TOKEN. Basic authentication is off at http://host:80/a@b"
])("ordinary text stays: %#", (text) => {
  for (const print of Object.values(printers)) expect(redact(print(text))).toBe(print(text))
})

// A search that went back over the text at each of these would take hours.
it.each([
  "token=",
  "password: a(",
  'password:"',
  '"secret":[',
  '"secret":{"type":"string",',
  "\\",
  "%25",
  "eyJ-",
  "://a:",
  "curl ",
  "token,",
  '"value":"',
  "secret:\n",
  "Cookie: ",
  " - secret:\n",
  `-----BEGIN ${"PRIVATE"} KEY-----`,
  `-----END ${"PRIVATE"} KEY-----`
])("a megabyte of %j is read to its end", (piece) => {
  expect(redact(`${piece.repeat(1_000_000 / piece.length)}\n ${token}`)).not.toContain(tail)
})

describe("fingerprints", () => {
  const login = (password: string, principal = "local", user = "al") =>
    call("login", { user, password }, said("ok"), { principal })
  const lengthOf = (redaction: Redaction.Redaction, ...given: Parameters<typeof login>) =>
    redaction.entry(login(...given)).fingerprints?.[0]?.length ?? 0

  it.each([
    "hunter2",
    "correct horse battery staple",
    "0a1b2c3d".repeat(4),
    `Basic ${btoa("alice:my-hunter2-of-2024")}`
  ])("say nothing of a secret that could be guessed, while it is the only one: %s", (password) => {
    const redaction = Redaction.make()
    expect([lengthOf(redaction, password), lengthOf(redaction, password)]).toEqual([0, 0])
  })

  it("take two bits on average to tell a second one from the first", () => {
    const lengths = Array.from({ length: 500 }, (_, pin) => {
      const redaction = Redaction.make()
      return lengthOf(redaction, `${pin}`) + lengthOf(redaction, `${pin + 1}`)
    })
    expect(lengths.reduce((a, b) => a + b) / lengths.length).toBeCloseTo(2, 0)
  })

  it("never compare one principal's secret with another's, or one call's with another's", () => {
    const redaction = Redaction.make()
    expect([
      lengthOf(redaction, "a"),
      lengthOf(redaction, "b", "token:bo"),
      lengthOf(redaction, "c", "local", "cy")
    ]).toEqual([0, 0, 0])
  })

  it("keep their value from release to release", () => {
    expect(Redaction.make().entry(login(token)).fingerprints).toEqual(["11011000100101011100100011110100"])
  })

  it("stay on a stable tape only where they tell calls apart", () => {
    const entries = [login(token), login(`${token}x`), login(token, "local", "bo")].map(Redaction.make().entry)
    expect(stabilise(entries).map(({ fingerprints }) => fingerprints?.length)).toEqual([1, 1, undefined])
  })
})
