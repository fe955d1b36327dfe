# Shared by .ci/run and its steps.
ci=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# step NAME COMMAND...
step() {
  local name=$1 began=$SECONDS
  shift
  printf '\n== %s\n' "$name"
  "$@"
  printf '== %s passed in %s s\n' "$name" $((SECONDS - began))
}

# apt_install PACKAGE...: installs those of Debian's packages that are missing.
apt_install() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# Puts Node 24 first on the PATH. It comes from conda-forge, unless NODE_24 names a folder with its bin/ and include/.
# Without either it says so and returns 1.
use_node_24() {
  local prefix=${NODE_24:-$(dirname "$ci")/.cache/node-24}
  if [ ! -x "$prefix/bin/node" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "Node 24 is NOT tried: install micromamba, or set NODE_24." >&2
      return 1
    fi
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge nodejs=24 || exit
  fi
  export PATH="$prefix/bin:$PATH" npm_config_nodedir=$prefix
}
