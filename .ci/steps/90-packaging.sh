#!/usr/bin/env bash
# Installed by npm in an empty folder, from a tarball and from git, the package gives the command and typed Layers.
set -euo pipefail
checkout=$PWD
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
  npm install "$@" "$(pinned typescript)" "$(pinned @types/node)"
}

check() {
  clean node_modules/.bin/signalbox --version
  clean node_modules/.bin/signalbox call list_models >/dev/null
  cp "$checkout/test/packaging/probe.ts" .
  node_modules/.bin/tsc probe.ts --strict --module nodenext --target es2023 --types node --skipLibCheck
  clean node probe.js
  if grep -rlE "(from|import) ?\(?\"@signalbox/" node_modules/signalbox/dist; then
    echo "These files import a workspace package, which an installation does not have." >&2
    return 1
  fi
}

echo "From the tarball"
npm pack --pack-destination "$scratch" >/dev/null
install tarball --ignore-scripts "$scratch"/signalbox-*.tgz
if clean node_modules/.bin/signalbox call list_models 2>said || ! grep -q 'npm rebuild better-sqlite3' said; then
  echo "Without SQLite's binding, the command must fail and say how to mend that. It said: $(cat said)" >&2
  exit 1
fi
npm rebuild better-sqlite3
check

echo "From git"
install git "git+file://$checkout#$(git -C "$checkout" rev-parse HEAD)"
check
