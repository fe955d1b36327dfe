#!/usr/bin/env bash
# Drives the console in Chromium: the end-to-end tests named *.browser.ts. CHROMIUM may name another browser's path.
set -euo pipefail
source "$(dirname "$0")/../lib.sh"

[ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || apt_install chromium

BROWSER_TESTS=1 npx vitest run --project browser --no-file-parallelism "$@"
