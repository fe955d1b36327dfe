/** Which host names mean this machine. They are taken without a port and in lower case, as `URL.hostname` has them. */

const loopback = /^(localhost|127(\.(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)){3}|::1|\[::1\])$/

/** Surely this machine: the test for granting something, such as plain HTTP. */
export const isLoopback = (hostname: string): boolean => loopback.test(hostname)

/** Also `localhost.` and `*.localhost`, which only some resolvers keep on this machine: the test for refusing. */
export const mayBeLoopback = (hostname: string): boolean => isLoopback(hostname) || /(^|\.)localhost\.?$/.test(hostname)
