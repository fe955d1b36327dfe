import { expect, it } from "vitest"
import { isLoopback, mayBeLoopback } from "../src/Hosts.js"

const verdicts = (hostname: string) => [isLoopback(hostname), mayBeLoopback(hostname)]

it.each(["localhost", "127.0.0.1", "127.255.10.199", "::1", "[::1]"])("%s is loopback", (hostname) =>
  expect(verdicts(hostname)).toEqual([true, true])
)

it.each(["localhost.", "app.localhost", "a.b.localhost."])("%s only may be", (hostname) =>
  expect(verdicts(hostname)).toEqual([false, true])
)

it.each([
  "",
  "0.0.0.0",
  "[::]",
  "128.0.0.1",
  "127.0.0.256",
  "127.0.0.1.example.com",
  "localhost.example.com",
  "notlocalhost",
  "localhost:80",
  "localhost\n"
])("%j is not", (hostname) => expect(verdicts(hostname)).toEqual([false, false]))
