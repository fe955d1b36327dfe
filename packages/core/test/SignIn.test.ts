import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as TestClock from "effect/TestClock"
import { local, mayDecidePause, maySee } from "../src/Access.js"
import * as Authenticator from "../src/Authenticator.js"
import { SignIn } from "../src/internal/http/SignIn.js"

const head = (method = "POST", url = "/mcp") => ({ method, url, headers: { authorization: "bearer t" } })
const resource = { url: "https://example.com/team/mcp/", issuer: "https://id.example.com", scopes: ["a", "b"] }
const metadataPath = "/.well-known/oauth-protected-resource/team/mcp"

it.each<[ReadonlyArray<Authenticator.Role>, string, ReadonlyArray<boolean>]>([
  [[], "me", [true, false]],
  [[], "you", [false, false]],
  [["viewer"], "you", [true, false]],
  [["approver"], "you", [false, true]],
  [["approver"], "me", [true, false]],
  [["admin"], "you", [true, true]],
  [["admin"], "me", [true, true]]
])("roles %j over what belongs to %s: see it, decide its pause", (roles, owner, expected) => {
  const checks = [maySee, mayDecidePause]
  expect(checks.map((may) => may({ principal: "me", roles }, owner))).toEqual(expected)
})

it.effect.each([
  { reason: "Invalid", status: 401, error: "invalid_token" },
  { reason: "InsufficientScope", status: 403, error: "insufficient_scope" }
] as const)("challenges $reason with a header that no message can break", ({ reason, status, error }) =>
  Effect.gen(function* () {
    const authenticate = () => new Authenticator.SignInError({ reason, message: 'a"\r\né' })
    expect(yield* Effect.flip(new SignIn({ resource, authenticate }).admit(head()))).toMatchObject({
      status,
      headers: {
        "www-authenticate": `Bearer realm="signalbox", error="${error}", error_description="a''''", scope="a b", resource_metadata="https://example.com${metadataPath}"`
      }
    })
  })
)

it.effect("refuses, without blaming the token, when the check cannot be made", () =>
  Effect.gen(function* () {
    const refusal = (authenticate: Authenticator.Service["authenticate"]) =>
      Effect.flip(new SignIn({ authenticate }).admit(head()))
    expect((yield* refusal(() => new Authenticator.SignInError({ reason: "Unavailable", message: "" }))).status).toBe(
      503
    )
    expect((yield* refusal(() => Effect.die("a bug"))).status).toBe(500)
  }).pipe(Logger.withMinimumLogLevel(LogLevel.None))
)

it("publishes its metadata and its host only for OAuth", () => {
  const authenticate = () => Effect.succeed(local)
  const [oauth, plain] = [new SignIn({ resource, authenticate }), new SignIn({ authenticate })]
  expect(JSON.parse(oauth.metadata(head("GET", `${metadataPath}?x`))?.body ?? "")).toMatchObject({
    resource: resource.url
  })
  expect(oauth.metadata(head("GET", `${metadataPath}/other`))).toBeUndefined()
  expect(plain.metadata(head("GET", metadataPath))).toBeUndefined()
  expect([oauth.hosts, plain.hosts]).toEqual([["example.com"], []])
})

it.effect("lets a stream lapse when its token expires, and a call an hour later", () =>
  Effect.gen(function* () {
    const clock = yield* Effect.clock
    const signIn = new SignIn({
      authenticate: (_, { graceMillis: grace = 0 } = {}) =>
        clock.unsafeCurrentTimeMillis() < 10_000 + grace
          ? Effect.succeed(local)
          : new Authenticator.SignInError({ reason: "Invalid", message: "Expired" })
    })
    const watch = (method: string) => Effect.flatMap(signIn.admit(head(method)), ({ lapsed }) => Effect.fork(lapsed))
    const fibers = [yield* watch("GET"), yield* watch("POST")]
    const lapsedAt = (millis: number) =>
      Effect.map(TestClock.setTime(millis), () => fibers.map((fiber) => fiber.unsafePoll() !== null))
    expect(yield* lapsedAt(9000)).toEqual([false, false])
    expect(yield* lapsedAt(12_000)).toEqual([true, false])
    expect(yield* lapsedAt(3_612_000)).toEqual([true, true])
  })
)

it.effect("takes a role from an open connection when the Authenticator no longer gives it", () =>
  Effect.gen(function* () {
    let current = local
    const { identity, lapsed } = yield* new SignIn({ authenticate: () => Effect.succeed(current) }).admit(head("GET"))
    yield* Effect.fork(lapsed)
    current = { ...local, roles: [] }
    expect(identity.roles).toEqual(["admin"])
    yield* TestClock.adjust("2 seconds")
    expect(identity.roles).toEqual([])
  })
)
