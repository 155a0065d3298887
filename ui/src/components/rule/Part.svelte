<!-- One line of a rule: the word that leads it, and its controls. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { lead, children }: { lead: string; children: Snippet } = $props();
</script>

<div class="part">
  <strong>{lead}</strong>
  <div class="row wrap">{@render children()}</div>
</div>

<style>
  .part { display: grid; grid-template-columns: 96px minmax(0, 1fr); gap: 4px 8px; }
  strong { line-height: 30px; }
  .row { min-height: 30px; gap: 6px 8px; }

  @media (max-width: 600px) { .part { grid-template-columns: minmax(0, 1fr); } }
</style>
