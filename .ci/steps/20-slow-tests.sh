#!/usr/bin/env bash
# The end-to-end tests named *.slow.ts, such as the conformance suite through the gateway.
set -euo pipefail
source "$(dirname "$0")/../lib.sh"

# The completion scripts are tried in the real shells.
apt_install zsh fish
SLOW_TESTS=1 npx vitest run --project e2e
