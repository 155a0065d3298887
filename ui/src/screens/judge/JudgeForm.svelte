<script lang="ts">
  import { untrack } from "svelte";

  import FormDialog from "../../components/FormDialog.svelte";
  import Segments from "../../components/Segments.svelte";
  import { invoke } from "../../lib/api";
  import type { JudgeApi, JudgeSettings, JudgeStatus } from "../../lib/types";

  let { status, onsaved, onclose }: { status: JudgeStatus; onsaved: () => Promise<void>; onclose: () => void } = $props();

  const ADDRESSES: Record<JudgeApi, string> = { openai: "http://127.0.0.1:11434/v1", anthropic: "https://api.anthropic.com" };
  const NEW: JudgeSettings = { api: "openai", url: "", model: "", vision_model: null, timeout: 5, max_chars: 16000 };
  const typed = $state({ ...untrack(() => status.settings ?? NEW) });
  let key = $state("");

  const url = $derived(typed.url.trim() || ADDRESSES[typed.api]);
  const keepsKey = $derived(status.key_in !== null && `${url.toLowerCase()}/`.startsWith(`${status.sends_to}/`));
  const timeouts = $derived([...new Set([5, 10, 20, 60, typed.timeout])].sort((a, b) => a - b));
  const save = () =>
    invoke("judge_set", { settings: { ...typed, url, vision_model: typed.vision_model?.trim() || null }, key: key.trim() || null }).finally(onsaved);
</script>

<FormDialog narrow title="Judge" onsave={save} {onclose}>
  <Segments label="API" options={[["openai", "OpenAI-compatible"], ["anthropic", "Anthropic"]]} bind:value={typed.api} />
  <label class="field"><span>Address</span><input type="text" spellcheck="false" placeholder={ADDRESSES[typed.api]} bind:value={typed.url} /></label>
  <label class="field"><span>Model</span><input type="text" spellcheck="false" required bind:value={typed.model} /></label>
  <label class="field">
    <span>Key</span>
    <input type="password" autocomplete="off" placeholder={keepsKey ? "Leave empty to keep the saved key" : "A local model needs none"} bind:value={key} />
    <span class="quiet small">It is kept in your keychain, and sent to this address only.</span>
  </label>
  <label class="field"><span>Vision model</span><input type="text" spellcheck="false" placeholder="The same model" bind:value={typed.vision_model} /></label>
  <label class="field">
    <span>Wait for a verdict</span>
    <select bind:value={typed.timeout}>{#each timeouts as seconds (seconds)}<option value={seconds}>{seconds} s</option>{/each}</select>
  </label>
</FormDialog>
