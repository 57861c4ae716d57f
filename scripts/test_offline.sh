#!/usr/bin/env bash
# Usage: test_offline.sh [PATHS and flags for `deno test`]. Linux only; it needs unshare and ip.
# Tests a bundle outside the checkout with no network but loopback, an empty Deno cache and HOME, and only git on its
# PATH. If FENCEFS_COMMAND is the path of a binary, it tests a copy of that file alone.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d -t fencefs-offline-XXXXXX)
trap 'rm -rf "$scratch"' EXIT
deno=$(deno eval 'console.log(Deno.execPath())')
mkdir "$scratch/path" "$scratch/cache" "$scratch/home"
ln -s "$(command -v git)" "$scratch/path/git"
"$deno" install --frozen --quiet
if [[ -n ${FENCEFS_COMMAND:-} ]]; then
  install -D "$FENCEFS_COMMAND" "$scratch/alone/fencefs"
  program=("$scratch/alone/fencefs")
else
  "$deno" run -A scripts/bundle.ts "$scratch/bundle"
  mapfile -t flags < <("$deno" eval 'console.log((await import("./src/base/program.ts")).BUNDLE_FLAGS.join("\n"))')
  program=("$deno" run -A "${flags[@]}" "$scratch/bundle/fencefs.js")
fi

# The tests keep their own PATH, HOME and cache. One that is about finding a program, such as gh, gives the server another PATH.
cat >"$scratch/bare" <<END
#!/bin/sh
[ "\$PATH" = '$PATH' ] && PATH='$scratch/path'
[ "\$HOME" = '$HOME' ] && HOME='$scratch/home'
DENO_DIR='$scratch/cache' exec "\$@"
END
chmod +x "$scratch/bare"
chmod a+rx "$scratch"
FENCEFS_COMMAND=$("$deno" eval 'console.log(JSON.stringify(Deno.args))' -- "$scratch/bare" "${program[@]}")
export FENCEFS_COMMAND

as_root=()
((EUID == 0)) || as_root=(--map-root-user)
# tests/release builds and installs packages, which takes the registry.
unshare --net "${as_root[@]}" sh -c 'ip link set lo up && exec "$@"' sh \
  "$deno" test -A --no-check --parallel --ignore=tests/release,.cache,dist "$@"
