#!/usr/bin/env bash
# The transports on Node 24, whose streams and HTTP differ from Node 20's. These tests need no SQLite, whose binding
# fits one version of Node; the packaging step runs the whole command on Node 24.
set -euo pipefail
source "$(dirname "$0")/../lib.sh"

use_node_24 || exit 0
node node_modules/vitest/vitest.mjs run packages/node test/server-transports.test.ts test/conformance-server.test.ts
