#!/usr/bin/env bash
# The short form of the soak: mixed traffic, eight writers, kill -9 and the store's faults, against the built command.
set -euo pipefail

scripts/with-postgres.sh node bench/soak.mjs --short
