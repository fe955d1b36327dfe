/** How every child is started. It loads no Effect, so that the launcher can use it too. */
import type { SpawnOptionsWithoutStdio } from "node:child_process"
import { hasGroups } from "./processGroup.js"

export interface Program {
  readonly command: string
  readonly args?: ReadonlyArray<string> | undefined
  readonly env?: Readonly<Record<string, string>> | undefined
  readonly cwd?: string | undefined
}

const basics = hasGroups
  ? "HOME LANG LANGUAGE LC_ALL LC_CTYPE LOGNAME PATH SHELL TERM TMPDIR TZ USER"
  : "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES " +
    "PROGRAMFILES(X86) SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR"

/** How to reach the network and the desktop from this machine. Without them a server cannot fetch, or open a browser. */
const inherited: ReadonlyArray<string> = [
  basics,
  "HTTP_PROXY HTTPS_PROXY ALL_PROXY FTP_PROXY NO_PROXY http_proxy https_proxy all_proxy ftp_proxy no_proxy",
  "NODE_USE_ENV_PROXY NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA SSL_CERT_FILE SSL_CERT_DIR NIX_SSL_CERT_FILE",
  "REQUESTS_CA_BUNDLE CURL_CA_BUNDLE AWS_CA_BUNDLE GIT_SSL_CAINFO GIT_SSL_CAPATH GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
  "PIP_CERT CARGO_HTTP_CAINFO DENO_CERT DENO_TLS_CA_STORE UV_NATIVE_TLS UV_SYSTEM_CERTS NPM_CONFIG_CAFILE npm_config_cafile",
  "DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS BROWSER XDG_RUNTIME_DIR XDG_SESSION_TYPE",
  "XDG_CURRENT_DESKTOP XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CONFIG_DIRS XDG_DATA_DIRS"
].flatMap((names) => names.split(" "))

export const spawnOptions = ({ env, cwd }: Program): SpawnOptionsWithoutStdio => {
  // Most programs prefer https_proxy to HTTPS_PROXY, so ours in one case must not outvote the child's own in the other.
  const own = new Set(Object.keys(env ?? {}).map((name) => name.toUpperCase()))
  const kept = inherited.filter((name) => !(/_proxy$/i.test(name) && own.has(name.toUpperCase())))
  const base = Object.fromEntries(kept.map((name) => [name, process.env[name]]))
  return { cwd, env: { ...base, ...env }, detached: hasGroups, windowsHide: true }
}
