<!-- The frame of the pages that come before a workspace. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import logo from "../../../../icons/icon.svg";
  import Text from "../../components/Text.svelte";
  import { tabTitle } from "../parts/tab.svelte";

  let { title, text, children, below }: { title: string; text?: string; children?: Snippet; below?: Snippet } = $props();
</script>

<svelte:head><title>{tabTitle(title)}</title></svelte:head>

<main class="stack loose">
  <header class="stack tight wrap-anywhere" aria-live="polite">
    <img src={logo} alt="Handrail" width="48" height="48" />
    <h1><Text text={title} /></h1>
    {#if text}<p class="quiet"><Text {text} /></p>{/if}
  </header>
  {#if children}<div class="card stack">{@render children()}</div>{/if}
  {#if below}<footer class="quiet small wrap-anywhere">{@render below()}</footer>{/if}
</main>

<style>
  main { max-width: 432px; margin: 0 auto; padding: clamp(24px, 100vh - 760px, 14vh) 16px 48px; }
  header { align-items: center; }
  header, footer { text-align: center; text-wrap: balance; }
  img { margin-bottom: 8px; }
  .card { gap: 16px; padding: 24px; }
  .card :global(form) { gap: 16px; }

  @media (min-width: 760px) { .card :global(:is(input, select)) { min-height: 36px; } }
  @media (max-width: 759px) { .card { padding: 18px; } }
</style>
