#!/usr/bin/env bash
# The report of the public surface in api/, and the generated pages in docs/reference/, say what the build does.
set -euo pipefail

npm run --silent generate -- --check
