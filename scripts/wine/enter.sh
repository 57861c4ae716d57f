#!/usr/bin/env bash
# Usage: enter.sh ROOT [FOLDER PLACE]... -- COMMAND...
# Runs COMMAND in ROOT, with each FOLDER mounted at its PLACE. The mounts and Wine's processes end with it.
set -euo pipefail
(($$ == 1)) || exec unshare --mount --pid --kill-child "$0" "$@"

root=$1
shift
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
# Wine finds its server through /tmp, so runs at the same time each get their own.
mount -t tmpfs tmpfs "$root/tmp"
while [[ $1 != -- ]]; do
  mkdir -p "$root$2"
  mount --bind "$1" "$root$2"
  shift 2
done
shift
# Not `exec`: the first process has to stay, to collect the ones that Wine leaves without a parent.
chroot "$root" env -i HOME=/root PATH=/usr/bin:/bin LANG=C.UTF-8 WINEDEBUG=-all XDG_RUNTIME_DIR=/tmp "$@" </dev/null
exit
