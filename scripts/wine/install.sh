#!/usr/bin/env bash
# Usage: install.sh ROOT. Makes ROOT a small Debian 13 with Wine 10, unless it is one. Deno does not run on Wine 8.
set -euo pipefail
root=$1

mkdir -p "$(dirname "$root")"
exec 9>"$root.lock"
flock 9
[[ -d $root ]] && exit

command -v debootstrap >/dev/null || {
  echo "Setting up Wine needs debootstrap. On Debian: apt-get install debootstrap" >&2
  exit 2
}
# shellcheck disable=SC2016 # These are apt's variables.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
[[ $mirror ]] || {
  echo "apt knows no Debian mirror to fetch Wine from. Run apt-get update, on Debian." >&2
  exit 2
}
eval "$(apt-config shell http_proxy Acquire::http::Proxy https_proxy Acquire::https::Proxy)"
export http_proxy https_proxy

# Build under a draft name, so that an interrupted install is never mistaken for a complete one.
draft=$root.draft
echo "Installing Wine in $root. This happens once, and takes a few minutes and 2 GB." >&2
rm -rf --one-file-system "$draft"
unshare --mount debootstrap --variant=minbase --include=wine,wine64 trixie "$draft" "$mirror" >"$root.log" 2>&1 || {
  tail "$root.log" >&2
  exit 1
}
rm -f "$draft"/var/cache/apt/archives/*.deb
"$(dirname "$0")/enter.sh" "$draft" -- sh -c 'wine wineboot --init && wineserver --wait'
mv "$draft" "$root"
