import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import * as Options from "@effect/cli/Options"
import { roles } from "@signalbox/core/Authenticator"
import * as Principals from "@signalbox/core/Principals"
import { TimeSpan } from "@signalbox/runtime/config/Fields"
import { CommandError, UsageError } from "@signalbox/runtime/Failure"
import type { Source } from "@signalbox/runtime/Settings"
import * as Store from "@signalbox/runtime/Store"
import { storeNamedIn } from "@signalbox/runtime/Store"
import * as ApiTokens from "@signalbox/store/ApiTokens"
import * as SqlPauseController from "@signalbox/store/SqlPauseController"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"
import { revoke as revokeAccess, statusOf } from "./revoke.js"

const { json, source } = Flags

const services = (from: Source) =>
  Layer.mergeAll(ApiTokens.layer, Store.layerSessions, SqlPauseController.layer).pipe(Layer.provide(storeNamedIn(from)))

const printable = (token: ApiTokens.ApiToken) => ({
  id: token.id,
  principal: token.principal,
  roles: token.roles,
  status: statusOf(token),
  createdAt: Output.isoTime(token.createdAt),
  expiresAt: Output.isoTime(token.expiresAt),
  lastUsedAt: Output.isoTime(token.lastUsedAt),
  revokedAt: Output.isoTime(token.revokedAt)
})

/** The store knows nothing of an OAuth user's tokens, but when they were revoked. */
const printableUser = ({ principal, revokedAt }: ApiTokens.RevokedUser) => ({
  ...{ id: null, principal, roles: [], status: "revoked" },
  ...{ createdAt: null, expiresAt: null, lastUsedAt: null, revokedAt: Output.isoTime(revokedAt) }
})

const longest = Duration.days(3650)

const expiryOf = (text: string | undefined) =>
  text === undefined
    ? Effect.succeed(null)
    : Schema.decode(TimeSpan)(text).pipe(
        Effect.filterOrFail(Duration.between({ minimum: Duration.millis(1), maximum: longest })),
        Effect.mapBoth({
          onSuccess: (span) => Date.now() + Math.round(Duration.toMillis(span)),
          onFailure: () =>
            new UsageError({ message: "--expires takes a length of time up to 3650d, such as 12h or 90d." })
        })
      )

const createFlags = {
  name: Args.text({ name: "name" }).pipe(Args.withDescription("Whose it is. The principal will be token:NAME")),
  role: Options.choice("role", roles).pipe(Options.withDescription("A role for it. May be repeated"), Options.repeated),
  expires: Flags.text("expires", "DURATION", "How long it lasts, such as 90d. Default: until it is revoked"),
  another: Flags.toggle("another", "Add a token for a name that has one, as to rotate it"),
  ...source,
  json
}

const create = Command.make("create", createFlags, ({ name, role, expires, another, json, ...from }) =>
  Effect.gen(function* () {
    if (!/^[a-z0-9][a-z0-9._@+-]{0,63}$/.test(name)) {
      return yield* new UsageError({
        message: "A name is up to 64 lower-case letters, digits and . _ @ + -, as alice or ci. Leave out 'token:'."
      })
    }
    const wanted = {
      principal: Principals.ofToken(name),
      roles: [...new Set(role)],
      expiresAt: yield* expiryOf(expires)
    }
    const tokens = yield* ApiTokens.ApiTokens
    const earlier = (yield* tokens.list).filter(({ principal }) => principal === wanted.principal)
    if (earlier.length > 0 && !another) {
      return yield* new CommandError({
        message: `The name '${name}' is taken, and a new token would see its conversations. If that is meant, add --another.`
      })
    }
    const issued = yield* tokens.create(wanted)
    const token = Redacted.value(issued.secret)
    if (json) return yield* Output.json({ ...printable(issued), token })
    yield* Output.print(token)
    yield* Output.note(
      `This token of ${issued.principal} is shown only now. Clients send it as "Authorization: Bearer TOKEN".\n` +
        'A server accepts it if its config has "auth": { "tokens": true }.'
    )
  }).pipe(Effect.provide(services(from)))
).pipe(Command.withDescription("Make an API token, and print it once"))

const list = Command.make("list", { ...source, json }, ({ json, ...from }) =>
  Effect.gen(function* () {
    const tokens = yield* ApiTokens.ApiTokens
    const rows = [...(yield* tokens.list).map(printable), ...(yield* tokens.revokedUsers).map(printableUser)]
    yield* Output.list(rows, {
      json,
      empty: "There are no API tokens. Make one with: signalbox tokens create NAME",
      columns: {
        id: (row) => row.id,
        principal: (row) => row.principal,
        roles: (row) => row.roles.join(",") || undefined,
        status: (row) => row.status,
        expires: (row) => row.expiresAt,
        "last used": (row) => row.lastUsedAt
      }
    })
  }).pipe(Effect.provide(services(from)))
).pipe(Command.withDescription("List the API tokens, and the OAuth users who were revoked"))

const whom = Args.text({ name: "name" }).pipe(
  Args.withDescription("A name, for all its tokens; the id of one token; or user:NAME, for an OAuth user's")
)

const revoke = Command.make("revoke", { whom, ...source }, ({ whom, ...from }) =>
  Effect.provide(Effect.flatMap(revokeAccess(whom), Output.print), services(from))
).pipe(Command.withDescription("Revoke tokens, on every instance within seconds"))

export const tokens = Command.make("tokens").pipe(
  Command.withDescription("Create, list and revoke the tokens that callers sign in with"),
  Command.withSubcommands([create, list, revoke])
)
