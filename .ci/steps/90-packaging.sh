#!/usr/bin/env bash
# Installed by npm in an empty folder, the package does its main job, and the examples compile against its types.
# The tarball is tried on this Node, and the git URL on Node 24.
set -euo pipefail
source "$(dirname "$0")/../lib.sh"

checkout=$PWD
checkout_node=$(command -v node)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# SQLite compiles several times faster unoptimised, and its speed is not what is checked here.
export CFLAGS=-O0 CXXFLAGS=-O0 JOBS=max
export npm_config_audit=false npm_config_fund=false npm_config_loglevel=error

pinned() { node -p "'$1@' + require('$checkout/package.json').devDependencies['$1']"; }
clean() { env -i PATH="$PATH" HOME="$PWD" SIGNALBOX_HOME="$PWD/state" "$@"; }

install() {
  mkdir "$scratch/$1" && cd "$scratch/$1"
  shift
  echo '{ "private": true, "type": "module" }' >package.json
  npm install "$@" effect@3 "$(pinned typescript)" "$(pinned @types/node)" "$(pinned hono)" "$(pinned @hono/node-server)"
}

check() {
  clean node_modules/.bin/signalbox --version
  cp "$checkout"/test/packaging/{probe,exported}.ts .
  find node_modules/signalbox/examples -maxdepth 1 -name '*.ts' ! -name '*.test.ts' ! -name 'conformance-*' -exec cp {} . ';'
  node_modules/.bin/tsc ./*.ts --strict --declaration --module nodenext --target es2023 --types node --skipLibCheck
  clean node probe.js
  "$checkout_node" "$checkout/scripts/run.mjs" test/packaging/use.ts "$PWD" "$(command -v node)"
  if compgen -G 'node_modules/@opentelemetry/sdk-*'; then
    echo "The installation holds OpenTelemetry's SDK, which Signalbox never loads." >&2
    return 1
  fi
  if grep -rlE "(from|import) ?\(?\"@signalbox/" node_modules/signalbox/dist; then
    echo "These files import a workspace package, which an installation does not have." >&2
    return 1
  fi
}

echo "From the tarball, on Node $(node --version)"
npm pack --pack-destination "$scratch" >/dev/null
install tarball --ignore-scripts "$scratch"/signalbox-*.tgz
mend="npm rebuild better-sqlite3 --ignore-scripts=false"
if clean node_modules/.bin/signalbox call list_models 2>said || ! grep -qF "\"$mend\" in $(pwd -P)" said; then
  echo "Without SQLite's binding, the command must fail and say how to mend that. It said: $(cat said)" >&2
  exit 1
fi
# As for someone whose .npmrc turns install scripts off.
npm_config_ignore_scripts=true $mend
check

use_node_24 || true
echo "From git, on Node $(node --version)"
printf '#!/bin/sh\necho "$*" >>"%s"\nexec cc "$@"\n' "$scratch/compiled" >"$scratch/cc"
chmod +x "$scratch/cc" && touch "$scratch/compiled"
CC=$scratch/cc install git "git+file://$checkout#$(git -C "$checkout" rev-parse HEAD)"
if npm config ls --long | grep -q '^allow-scripts ' && [ "$(grep -c 'sqlite3/sqlite3\.c' "$scratch/compiled")" -gt 1 ]; then
  echo "The install compiled SQLite more than once." >&2
  exit 1
fi
check
