#!/usr/bin/env bash
# Runs the real coding agents against real servers, directly and through Signalbox: the tests named *.agents.ts.
# AGENTS may name a folder in which these versions are installed already. Arguments go to Vitest.
set -euo pipefail
source "$(dirname "$0")/../lib.sh"

pinned=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.3
  @google/gemini-cli@0.72.0
  opencode-ai@1.19.5
  @playwright/mcp@0.0.86
  @modelcontextprotocol/server-filesystem@2026.8.31
)

skip() {
  echo "SKIPPED: the real agents are NOT tried, because $1." >&2
  exit 0
}

# The agents get no network but loopback, and nothing that they start outlives the step.
confined=(unshare --net --pid --fork --mount-proc --kill-child)
[ "$(id -u)" -eq 0 ] || confined+=(--map-root-user)
"${confined[@]}" true 2>/dev/null || skip "unshare cannot make a network namespace here"
export PATH="$PATH:/usr/sbin:/sbin"
command -v ip >/dev/null || apt_install iproute2
"${confined[@]}" ip link set lo up 2>/dev/null || skip "loopback cannot be brought up in a network namespace here"

# The agents run on Node 24. Signalbox stays on this Node, for which SQLite's binding was built.
AGENTS_NODE=$(use_node_24 >&2 && dirname "$(command -v node)" || true)
[ -n "$AGENTS_NODE" ] || skip "they need Node 24"
[ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || apt_install chromium
CHROMIUM=${CHROMIUM:-$(command -v chromium)}

if [ -z "${AGENTS:-}" ]; then
  AGENTS=$PWD/.cache/agents
  if [ "$(cat "$AGENTS/installed" 2>/dev/null)" != "${pinned[*]}" ]; then
    mkdir -p "$AGENTS"
    echo '{ "private": true }' >"$AGENTS/package.json"
    PATH="$AGENTS_NODE:$PATH" npm install --prefix "$AGENTS" --no-audit --no-fund --loglevel error "${pinned[@]}"
    echo "${pinned[*]}" >"$AGENTS/installed"
  fi
fi

export AGENTS AGENTS_NODE CHROMIUM AGENT_TESTS=1
"${confined[@]}" bash -c 'ip link set lo up && npx vitest run --project agents "$@"; exit' - "$@"
