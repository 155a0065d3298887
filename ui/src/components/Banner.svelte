<script lang="ts">
  import type { Snippet } from "svelte";

  import { short } from "../lib/home.svelte";
  import Icon from "./Icon.svelte";
  import Prose from "./Prose.svelte";

  interface Props {
    tone?: "error" | "info" | "good";
    /** With none, nothing is shown. */
    text: string | undefined;
    children?: Snippet;
  }
  let { tone = "error", text, children }: Props = $props();

  const ICONS = { error: "warning", info: "info", good: "check" } as const;
</script>

{#if text}
  <div class="row banner {tone}" role={tone === "error" ? "alert" : "status"}>
    <Icon name={ICONS[tone]} />
    <p class="grow wrap-anywhere"><Prose text={short(text)} /></p>
    {@render children?.()}
  </div>
{/if}

<style>
  .banner { gap: 10px; min-height: 44px; padding: 7px 12px; border-radius: 9px; background: var(--hover); }
  p { color: var(--text); white-space: pre-line; }
  .error { background: var(--stop-wash); color: var(--stop); }
  .good { background: var(--accent-wash); color: var(--accent); }
  .banner > :global(button:not(.primary)) { color: var(--text); }
</style>
