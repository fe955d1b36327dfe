#!/usr/bin/env bash
# Runs a command beside a throwaway PostgreSQL on loopback, which it may crash: with-postgres.sh COMMAND...
set -euo pipefail
source "$(dirname "$0")/../.ci/lib.sh"

find_server() { compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1; }
find_server >/dev/null || apt_install postgresql
apt_install pgbouncer
bin=$(dirname "$(find_server)")

# Under /tmp, because the server's user may not be able to enter this user's TMPDIR.
scratch=$(mktemp -d /tmp/signalbox-postgres.XXXXXX)
port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close() })')
password=$(node -p 'crypto.randomUUID()')
echo "$password" >"$scratch/password"

# PostgreSQL refuses to run as root.
as_owner=
if [ "$(id -u)" = 0 ]; then
  as_owner="runuser -u postgres --"
  chown -R postgres "$scratch"
fi

cat >"$scratch/restart" <<EOF
#!/bin/sh
cd "$scratch" && exec $as_owner "$bin/pg_ctl" "\${1:-restart}" --silent --wait --mode immediate -D data -l log \
  -o "-h 127.0.0.1 -p $port -k $scratch"
EOF
chmod +x "$scratch/restart"
trap '"$scratch/restart" stop || true; rm -rf "$scratch"' EXIT

(cd "$scratch" && $as_owner "$bin/initdb" -D data -U signalbox --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync) >/dev/null
"$scratch/restart" start

export SIGNALBOX_TEST_POSTGRES="postgres://signalbox:$password@127.0.0.1:$port/postgres"
export SIGNALBOX_TEST_PGBOUNCER=/usr/sbin/pgbouncer
export SIGNALBOX_TEST_POSTGRES_RESTART="$scratch/restart"
PATH="$PATH:$bin" "$@"
