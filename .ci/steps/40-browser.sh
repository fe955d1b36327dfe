#!/usr/bin/env bash
# Drives the console in Chromium and Firefox: the tests named *.browser.ts. CHROMIUM and FIREFOX may name their paths.
set -euo pipefail
source "$(dirname "$0")/../lib.sh"

[ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || apt_install chromium
[ -n "${FIREFOX:-}" ] || apt_install firefox-esr

BROWSER_TESTS=1 npx vitest run --project browser --no-file-parallelism "$@"
