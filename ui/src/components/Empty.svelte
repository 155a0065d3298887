<script lang="ts">
  import type { Snippet } from "svelte";

  import Icon, { type IconName } from "./Icon.svelte";

  let { icon, title, text, children }: { icon: IconName; title: string; text: string; children?: Snippet } = $props();
</script>

<div class="stack tight empty">
  <span><Icon name={icon} size={24} /></span>
  <h2>{title}</h2>
  <p class="quiet">{text}</p>
  {@render children?.()}
</div>

<style>
  .empty { align-items: center; padding: 64px 16px; text-align: center; }
  span { display: flex; margin-bottom: 8px; padding: 14px; border-radius: 50%; background: var(--accent-wash); color: var(--accent); }
  p { max-width: 380px; margin-bottom: 8px; }
</style>
