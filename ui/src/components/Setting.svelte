<!-- One row of a list: what it is on the left, its control on the right. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Prose from "./Prose.svelte";

  interface Props {
    title: string;
    text?: string | null;
    /** A label names the one input or select inside it. Buttons and groups name themselves. */
    as?: "label" | "div";
    children: Snippet;
  }
  let { title, text, as = "label", children }: Props = $props();
</script>

<svelte:element this={as} class="row">
  <span class="grow wrap-anywhere">
    <strong>{title}</strong>
    {#if text}<span class="quiet small text"><Prose {text} /></span>{/if}
  </span>
  {@render children()}
</svelte:element>

<style>
  .text { display: block; }
</style>
