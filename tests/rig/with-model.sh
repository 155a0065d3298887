#!/usr/bin/env bash
# Run a command that starts Claude Code or Codex itself, with both pointed at fake-model.py, in a network
# namespace that has only loopback. HOME must be a throwaway one: this adds to its .codex/config.toml.
#
# usage: with-model.sh <script.json> <requests.jsonl> <command...>
set -euo pipefail

if [ -z "${MODEL_UNSHARED:-}" ]; then
  [ "$(id -u)" = 0 ] && flags=-n || flags=-rn
  MODEL_UNSHARED=1 exec unshare "$flags" sh -c 'ip link set lo up && exec bash "$@"' sh "$0" "$@"
fi

work=$(mktemp -d)
python3 "$(dirname "$0")/fake-model.py" "$1" "$work/results" "$work/port" "$2" &
model=$!
trap 'kill "$model" 2>/dev/null; rm -rf "$work"' EXIT
until [ -s "$work/port" ]; do kill -0 "$model"; sleep 0.05; done
url=http://127.0.0.1:$(cat "$work/port")
shift 2

mkdir -p "$HOME/.codex"
touch "$HOME/.codex/config.toml"
{
  echo "model_provider = 'fake' # rig"
  echo "model_providers.fake = { name = 'fake', base_url = '$url/v1', env_key = 'FAKE_API_KEY', wire_api = 'responses' } # rig"
  grep -v '# rig$' "$HOME/.codex/config.toml" || true
} >"$work/config.toml"
cp "$work/config.toml" "$HOME/.codex/config.toml"

ANTHROPIC_BASE_URL=$url ANTHROPIC_API_KEY=dummy-key FAKE_API_KEY=dummy-key DISABLE_AUTOUPDATER=1 \
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 "$@"
