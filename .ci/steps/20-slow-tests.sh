#!/usr/bin/env bash
# The end-to-end tests named *.slow.ts, which start many processes.
set -euo pipefail
source "$(dirname "$0")/../lib.sh"

# The completion scripts are tried in the real shells.
apt_install zsh fish
npx vitest run --project slow
