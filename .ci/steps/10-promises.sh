#!/usr/bin/env bash
set -euo pipefail

# The report of the public surface in api/, and the generated pages in docs/reference/, say what the build does.
npm run --silent generate -- --check
# Nothing that a release in test/releases offered is gone or narrower.
npm run --silent promises
