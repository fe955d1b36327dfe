#!/usr/bin/env bash
# The short form of the soak: mixed traffic, eight writers and kill -9 against the built command.
set -euo pipefail

node bench/soak.mjs --short
