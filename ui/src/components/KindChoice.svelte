<!-- Whether a tool reads or writes. Choosing changes nothing until it is confirmed: an arrow key chooses too. -->
<script lang="ts">
  import type { KindChoice, ToolKind } from "../lib/types";
  import Confirm from "./Confirm.svelte";

  interface Props {
    label: string;
    tool: string;
    kind: ToolKind | null;
    guess: ToolKind;
    /** The texts of the rules that apply to it only while it is taken for a write. */
    writeRules: string[];
    disabled: boolean;
    save: (kind: KindChoice) => Promise<unknown>;
  }
  let { label, tool, kind, guess, writeRules, disabled, save }: Props = $props();

  const MOST_LISTED = 8;
  const saved = $derived<KindChoice>(kind ?? "guess");
  let chosen = $derived(saved);
  let isConfirming = $state(false);

  const next = $derived(chosen === "guess" ? guess : chosen);
  const consequence = $derived.by(() => {
    if (next === "write") return "The rules about writes will apply to it.";
    const listed = writeRules.slice(0, MOST_LISTED).map((text) => `“${text}”`);
    if (writeRules.length > MOST_LISTED) listed.push(`And ${writeRules.length - MOST_LISTED} more.`);
    return `Its calls will skip every rule about writes${listed.length > 0 ? `, including: ${listed.join(" ")}` : "."}`;
  });
</script>

<select aria-label={label} {disabled} bind:value={chosen}>
  <option value="guess">Automatic: {guess}s</option>
  <option value="read">Reads</option>
  <option value="write">Writes</option>
</select>
{#if chosen !== saved}<button class="primary" onclick={() => (isConfirming = true)}>Change…</button>{/if}
{#if isConfirming}
  <Confirm
    title="Treat {tool} as a {next}?"
    text="{consequence} The change is recorded with your name."
    yes="Change the kind"
    onyes={() => save(chosen)}
    onclose={() => ((isConfirming = false), (chosen = saved))}
  />
{/if}

<style>
  select { flex: none; width: 160px; margin-left: 4px; }
</style>
