<script lang="ts">
  import type { Snippet } from "svelte";

  import Text from "./Text.svelte";

  let { title, wide, above, actions, children }: { title: string; wide?: boolean; above?: Snippet; actions?: Snippet; children: Snippet } = $props();
</script>

<div class={["stack page", { wide }]}>
  {@render above?.()}
  <header class="row">
    <h1 class="grow one-line"><Text text={title} /></h1>
    {@render actions?.()}
  </header>
  {@render children()}
</div>

<style>
  .page { gap: 16px; max-width: 940px; margin: 0 auto; padding: 22px 28px 48px; }
  .wide { max-width: 1600px; }
  header { min-height: 32px; }

  @media (max-width: 600px) {
    .page { padding: 14px 14px 32px; }
    header { flex-wrap: wrap; min-height: 44px; }
    h1.grow { flex-basis: auto; overflow-wrap: anywhere; white-space: normal; }
  }
</style>
