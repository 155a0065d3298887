<script lang="ts">
  import type { Piece } from "../lib/highlight";
  import CodeBox from "./CodeBox.svelte";
  import Text from "./Text.svelte";

  let { command }: { command: string } = $props();

  // The colours need most of the text editor's code. The command does not wait for that, and is whole without it.
  let highlight = $state((text: string): Piece[] => [{ text, style: "" }]);
  import("../lib/highlight").then((loaded) => (highlight = loaded.highlight), () => {});
  const pieces = $derived(highlight(command));
</script>

<CodeBox label="Command">
  <pre>{#each pieces as piece, index (index)}<span class={piece.style}><Text text={piece.text} /></span>{/each}</pre>
</CodeBox>

<style>
  pre { padding: 10px 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
  pre :global(:is(.tok-keyword, .tok-variableName)) { color: var(--code-word); font-weight: 600; }
  pre :global(:is(.tok-string, .tok-string2, .tok-number)) { color: var(--code-text); }
  pre :global(.tok-propertyName) { color: var(--nudge); }
  pre :global(.tok-comment) { color: var(--quiet); }
</style>
