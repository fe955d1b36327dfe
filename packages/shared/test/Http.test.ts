import { expect, it } from "vitest"
import { mayFollow, proxyFor } from "../src/Http.js"

const proxies = { HTTPS_PROXY: "secure.test:1", HTTP_PROXY: "http://plain.test:2" }

it.each([
  ["https://a.test", {}, "http://secure.test:1/"],
  ["wss://a.test", {}, "http://secure.test:1/"],
  ["http://a.test", {}, "http://plain.test:2/"],
  ["http://a.test", { HTTP_PROXY: " " }, undefined],
  ["https://a.test", { https_proxy: "socks5h://lower.test:3" }, "socks5://lower.test:3"],
  ["https://127.0.0.2", {}, undefined],
  ["https://a.test", { NO_PROXY: "*" }, undefined],
  ["https://b.a.test", { no_proxy: "x, A.test" }, undefined],
  ["https://a.test", { NO_PROXY: "*.a.test:443" }, undefined],
  ["https://ba.test", { NO_PROXY: ",a.test,ba.test:8443" }, "http://secure.test:1/"],
  ["https://192.0.2.130", { NO_PROXY: "192.0.2.128/25" }, undefined],
  ["https://192.0.2.127", { NO_PROXY: "192.0.2.128/25" }, "http://secure.test:1/"],
  ["https://[2001:db8::1]", { NO_PROXY: "2001:db8::1" }, undefined]
])("finds the proxy for %s with %j", (url, env, proxy) => {
  expect(proxyFor(new URL(url), { ...proxies, ...env })?.url?.href).toBe(proxy)
})

it.each(["not a url", "ftp://proxy.test"])("names the variable that holds %j", (value) => {
  expect(proxyFor(new URL("https://a.test"), { HTTPS_PROXY: value })).toEqual({ variable: "HTTPS_PROXY" })
})

it.each([
  ["POST", 308, "http://a.test/x", "https://a.test/y", true],
  ["POST", 301, "https://a.test/x", "https://a.test/y", false],
  ["GET", 302, "https://a.test/x", "https://a.test/y", true],
  ["GET", 307, "https://a.test/x", "http://a.test/x", false],
  ["GET", 307, "http://a.test:81/x", "https://a.test:81/x", false],
  ["GET", 307, "https://a.test/x", "https://b.a.test/x", false]
])("follows a %s after %i from %s to %s: %s", (method, status, from, to, follows) => {
  expect(mayFollow(method, status, new URL(from), new URL(to))).toBe(follows)
})
