#!/usr/bin/env bash
# Run a command in a network namespace with only loopback, where tests/cases/site is served on port 47113.
set -euo pipefail
if [ -z "${SITE_UNSHARED:-}" ]; then
  [ "$(id -u)" = 0 ] && flags=-n || flags=-rn
  SITE_UNSHARED=1 exec unshare "$flags" bash "$0" "$@"
fi
ip link set lo up
python3 -m http.server 47113 --bind 127.0.0.1 --directory "$(dirname "$0")/../cases/site" </dev/null >/dev/null 2>&1 &
site=$!
trap 'kill "$site"' EXIT
until (: <>/dev/tcp/127.0.0.1/47113) 2>/dev/null; do kill -0 "$site"; sleep 0.05; done
"$@"
