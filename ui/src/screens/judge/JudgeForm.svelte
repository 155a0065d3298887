<script lang="ts">
  import { untrack } from "svelte";

  import FormDialog from "../../components/FormDialog.svelte";
  import { invoke } from "../../lib/api";
  import type { JudgeApi, JudgeSettings, JudgeStatus } from "../../lib/types";
  import { agentName } from "../../lib/words";

  interface Props {
    status: JudgeStatus;
    /** Those that are installed. */
    agents: JudgeApi[];
    onsaved: () => Promise<void>;
    onclose: () => void;
  }
  let { status, agents, onsaved, onclose }: Props = $props();

  /** An agent has none. */
  const ADDRESSES: Partial<Record<JudgeApi, string>> = { openai: "http://127.0.0.1:11434/v1", anthropic: "https://api.anthropic.com" };
  const blank = (api: JudgeApi): JudgeSettings => ({ api, url: "", model: "", vision_model: null, timeout: ADDRESSES[api] ? 5 : 30, max_chars: 16000 });
  const saved = untrack(() => status.settings);
  let typed = $state({ ...(saved ?? blank(untrack(() => agents[0]) ?? "openai")) });
  let key = $state("");

  const offered = $derived([...new Set([...agents, ...(saved && !ADDRESSES[saved.api] ? [saved.api] : [])])]);
  const usualUrl = $derived(ADDRESSES[typed.api]);
  const url = $derived(typed.url.trim() || (usualUrl ?? ""));
  const keepsKey = $derived(status.key_in !== null && `${url.toLowerCase()}/`.startsWith(`${status.sends_to}/`));
  const timeouts = $derived([...new Set([5, 10, 20, 30, 60, typed.timeout])].sort((a, b) => a - b));

  /** What was typed for one API may do for the other, but not for an agent. */
  function pick(api: JudgeApi) {
    if (usualUrl && ADDRESSES[api]) typed.api = api;
    else [typed, key] = [{ ...(api === saved?.api ? saved : blank(api)) }, ""];
  }

  function save() {
    const settings = { ...typed, url, model: typed.model.trim(), vision_model: typed.vision_model?.trim() || null };
    return invoke("judge_set", { settings, key: key.trim() || null }).finally(onsaved);
  }
</script>

<FormDialog narrow title="Judge" yes={usualUrl ? "Save" : `Use ${agentName(typed.api)}`} onsave={save} {onclose}>
  <label class="field">
    <span>Who judges</span>
    <select bind:value={() => typed.api, pick}>
      {#each offered as api (api)}<option value={api}>{agentName(api)}, with no key</option>{/each}
      <option value="openai">An OpenAI-compatible API</option>
      <option value="anthropic">Anthropic’s API</option>
    </select>
  </label>
  {#if usualUrl}
    <label class="field"><span>Address</span><input type="text" spellcheck="false" placeholder={usualUrl} bind:value={typed.url} /></label>
    <label class="field"><span>Model</span><input type="text" spellcheck="false" required bind:value={typed.model} /></label>
    <label class="field">
      <span>Key</span>
      <input type="password" autocomplete="off" placeholder={keepsKey ? "Leave empty to keep the saved key" : "A local model needs none"} bind:value={key} />
      <span class="quiet small">It is kept in your keychain, and sent to this address only.</span>
    </label>
    <label class="field"><span>Vision model</span><input type="text" spellcheck="false" placeholder="The same model" bind:value={typed.vision_model} /></label>
  {:else}
    <p>
      Handrail starts {agentName(typed.api)}, with no tools, for each action that a judged rule covers. It is sent the rule and the action, with secrets taken
      out. That takes a few seconds each time, and counts against your plan.
    </p>
    <label class="field"><span>Model</span><input type="text" spellcheck="false" placeholder="The one that it usually uses" bind:value={typed.model} /></label>
  {/if}
  <label class="field">
    <span>Wait for a verdict</span>
    <select bind:value={typed.timeout}>{#each timeouts as seconds (seconds)}<option value={seconds}>{seconds} s</option>{/each}</select>
  </label>
</FormDialog>
