<script lang="ts">
  import type { Snippet } from "svelte";

  let { title, actions, children }: { title: string; actions?: Snippet; children: Snippet } = $props();
</script>

<div class="stack page">
  <header class="row">
    <h1 class="grow one-line">{title}</h1>
    {@render actions?.()}
  </header>
  {@render children()}
</div>

<style>
  .page { gap: 16px; max-width: 940px; margin: 0 auto; padding: 22px 28px 48px; }
  header { min-height: 32px; }
</style>
