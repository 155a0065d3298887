# How run-agent.sh starts each agent that has a folder of its own under AGENT_MORE_DIR. It sets bin, args and grant,
# and adds to vars. The model is named through the environment or in a file that setup does not edit.
# shellcheck shell=bash disable=SC2034,SC2154

more=$(realpath "${AGENT_MORE_DIR:?set it to the directory that has a folder for each agent}")
modules=$more/$agent/node_modules
vars+=(PATH="$more/runtime/bin:$(dirname "$(command -v node)"):/usr/bin:/bin" npm_config_offline=true)
compatible_provider="{\"provider\": {\"fake\": {\"npm\": \"@ai-sdk/openai-compatible\",
  \"options\": {\"baseURL\": \"$url/v1\", \"apiKey\": \"$key\"}, \"models\": {\"fake\": {}}}}}"

case $agent in
qwen)
  bin=$modules/.bin/qwen
  vars+=(OPENAI_BASE_URL="$url/v1" OPENAI_API_KEY="$key" OPENAI_MODEL=fake QWEN_CODE_NO_RELAUNCH=true)
  args=(-p "$prompt" --auth-type openai)
  grant=(--approval-mode yolo) ;;
opencode | opencode2)
  bin=$modules/opencode-linux-x64/bin/opencode
  vars+=(OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1
         OPENCODE_CONFIG_CONTENT="$compatible_provider")
  args=(run "$prompt" --model "fake/fake")
  [ "$agent" = opencode ] || { bin=$modules/@opencode/cli-linux-x64/bin/opencode; args+=(--standalone); }
  grant=(--auto) ;;
pi)
  bin=$modules/.bin/pi
  mkdir -p "$home/.pi/agent"
  echo "{\"providers\": {\"fake\": {\"baseUrl\": \"$url/v1\", \"api\": \"openai-completions\", \"apiKey\": \"$key\",
    \"models\": [{\"id\": \"fake\"}]}}}" >"$home/.pi/agent/models.json"
  vars+=(PI_OFFLINE=1)
  args=(-p "$prompt" --provider fake --model fake)
  grant=() ;;
openclaw)
  # Its openclaw.json has to name ${FAKE_URL} and ${FAKE_PROJECT}.
  bin=$modules/.bin/openclaw
  vars+=(FAKE_URL="$url/v1" FAKE_PROJECT="$project")
  args=(agent --local --agent main --session-id "$(cat /proc/sys/kernel/random/uuid)" -m "$prompt")
  grant=() ;;
cline)
  bin=$modules/@cline/cli-linux-x64/bin/cline
  env -i "${vars[@]}" "$bin" auth -p openai-compatible -k "$key" -m fake -b "$url/v1" </dev/null >"$logs/auth.log" 2>&1
  args=("$prompt")
  grant=() ;;
vibe)
  bin=$more/vibe/bin/vibe
  vars+=(MISTRAL_API_KEY="$key" VIBE_ACTIVE_MODEL=fake
         VIBE_PROVIDERS="[{\"name\": \"fake\", \"api_base\": \"$url/v1\", \"api_key_env_var\": \"MISTRAL_API_KEY\",
           \"api_style\": \"openai\", \"backend\": \"generic\"}]"
         VIBE_MODELS='[{"name": "fake", "provider": "fake", "alias": "fake"}]')
  args=(-p "$prompt" --trust)
  grant=(--auto-approve) ;;
kilo)
  bin=$modules/@kilocode/cli-linux-x64/bin/kilo
  vars+=(KILO_DISABLE_AUTOUPDATE=1 KILO_DISABLE_MODELS_FETCH=1 KILO_DISABLE_DEFAULT_PLUGINS=1
         KILO_CONFIG_CONTENT="$compatible_provider")
  args=(run "$prompt" --model fake/fake)
  grant=(--auto) ;;
kimi)
  bin=$modules/.bin/kimi
  vars+=(KIMI_MODEL_NAME=fake KIMI_MODEL_API_KEY="$key" KIMI_MODEL_BASE_URL="$url/v1" KIMI_MODEL_PROVIDER_TYPE=openai
         KIMI_DISABLE_TELEMETRY=1 KIMI_CODE_NO_AUTO_UPDATE=1)
  args=(-p "$prompt")
  grant=() ;;
droid)
  bin=$modules/@factory/cli-linux-x64/bin/droid
  echo "{\"customModels\": [{\"model\": \"fake\", \"id\": \"custom:fake\", \"baseUrl\": \"$url/v1\", \"apiKey\": \"$key\",
    \"provider\": \"generic-chat-completion-api\"}]}" >"$work/droid.json"
  vars+=(FACTORY_DROID_AUTO_UPDATE_ENABLED=false)
  args=(exec "$prompt" --settings "$work/droid.json" --model custom:fake)
  grant=(--skip-permissions-unsafe) ;;
sdks)
  # AGENT_EXAMPLE is the program.
  bin=$more/sdks/bin/python
  vars+=(OPENAI_BASE_URL="$url/v1" OPENAI_API_KEY="$key" OPENAI_AGENTS_DISABLE_TRACING=1 ANTHROPIC_BASE_URL="$url"
         ANTHROPIC_API_KEY="$key" CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 PYTHONDONTWRITEBYTECODE=1)
  args=("$AGENT_EXAMPLE" "$prompt")
  grant=() ;;
*) echo "run-agent: unknown agent $agent" >&2; exit 2 ;;
esac
