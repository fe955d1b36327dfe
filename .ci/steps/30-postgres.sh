#!/usr/bin/env bash
# Runs every test that can use PostgreSQL against a throwaway server on loopback, which some of them crash.
set -euo pipefail

export SIGNALBOX_TEST_KILLS=${SIGNALBOX_TEST_KILLS:-200}

if [ $# = 0 ]; then
  mapfile -t others < <(git grep -lE 'support/backends|SIGNALBOX_TEST_POSTGRES' -- '*.test.ts' '*.slow.ts' ':!packages/store')
  set -- packages/store "${others[@]}"
fi
scripts/with-postgres.sh npx vitest run --no-file-parallelism "$@"
