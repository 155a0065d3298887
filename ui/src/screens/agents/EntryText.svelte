<script lang="ts">
  import type { Snippet } from "svelte";

  import Prose from "../../components/Prose.svelte";
  import Text from "../../components/Text.svelte";
  import type { Entry } from "./entries";

  let { entry, children }: { entry: Entry; children?: Snippet } = $props();
</script>

<span class="grow lines">
  <strong class="wrap-anywhere"><Text text={entry.title} /></strong>
  <span class="quiet small one-line" title={entry.detail}><Text text={entry.detail} /></span>
  {#if entry.why}<span class={["small wrap-anywhere", { wrong: entry.standing !== "impossible" }]}><Prose text={entry.why} /></span>{/if}
  {#if entry.note}<span class="small">{entry.note}</span>{/if}
  {@render children?.()}
</span>
{#if entry.managed}<span class="tag" title="An administrator set this up for every user of this machine">Managed</span>{/if}
{#if entry.tracked}<span class="tag" title="Git tracks this file, so the change reaches your teammates">In git</span>{/if}

<style>
  .lines { display: flex; flex-direction: column; }
  .wrong { color: var(--stop); }
</style>
