#!/usr/bin/env bash
# The end-to-end tests named *.slow.ts, such as the conformance suite through the gateway.
set -euo pipefail

SLOW_TESTS=1 npx vitest run --project e2e
