<!-- Says so when it has more than it shows: blank lines must not push part of an action out of sight. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { label, unfolded = false, children }: { label: string; unfolded?: boolean; children: Snippet } = $props();

  const FOLDED_HEIGHT = 240;
  let height = $state(0);
  let isOpen = $state(false);
  const isFolded = $derived(height > FOLDED_HEIGHT + 40 && !isOpen && !unfolded);
</script>

<div class="box" role="group" aria-label={label}>
  <div class="window" style:max-height={isFolded ? `${FOLDED_HEIGHT}px` : undefined}>
    <div bind:clientHeight={height}>{@render children()}</div>
  </div>
  {#if isFolded}<button class="line" onclick={() => (isOpen = true)}>There is more. Show all of it</button>{/if}
</div>

<style>
  .box { overflow: hidden; border: 1px solid var(--line); border-radius: 7px; background: var(--inset); }
  .window { overflow: hidden; }
  .box > button { justify-content: center; padding: 0; border-top: 1px solid var(--line); border-radius: 0; color: var(--accent); font-weight: 550; }
</style>
