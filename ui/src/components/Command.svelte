<script lang="ts">
  import type { Piece } from "../lib/highlight";
  import CodeBox from "./CodeBox.svelte";
  import Text from "./Text.svelte";

  /** `marked` has the parts of the command that stand out. */
  let { command, marked = [] }: { command: string; marked?: string[] } = $props();

  // The colours need most of the text editor's code. The command does not wait for that, and is whole without it.
  let highlight = $state((text: string): Piece[] => [{ text, style: "" }]);
  import("../lib/highlight").then((loaded) => (highlight = loaded.highlight), () => {});
  // Each run of text, with whether it is marked.
  const runs = $derived.by(() => {
    const isMarked = new Uint8Array(command.length);
    for (const part of marked.filter(Boolean))
      for (let at = command.indexOf(part); at >= 0; at = command.indexOf(part, at + part.length)) isMarked.fill(1, at, at + part.length);
    const found: { isMarked: boolean; pieces: Piece[] }[] = [];
    let start = 0;
    for (const { text, style } of highlight(command)) {
      for (let from = 0, to = 1; to <= text.length; to++) {
        if (to < text.length && isMarked[start + to] === isMarked[start + from]) continue;
        const mark = isMarked[start + from] === 1;
        if (found.at(-1)?.isMarked !== mark) found.push({ isMarked: mark, pieces: [] });
        found.at(-1)?.pieces.push({ text: text.slice(from, to), style });
        from = to;
      }
      start += text.length;
    }
    return found;
  });
</script>

{#snippet coloured(pieces: Piece[])}{#each pieces as piece, index (index)}<span class={piece.style}><Text text={piece.text} /></span>{/each}{/snippet}

<CodeBox label="Command">
  <pre>{#each runs as run, index (index)}{#if run.isMarked}<mark>{@render coloured(run.pieces)}</mark>{:else}{@render coloured(run.pieces)}{/if}{/each}</pre>
</CodeBox>

<style>
  pre { padding: 10px 12px; white-space: pre-wrap; overflow-wrap: anywhere; }
  mark { padding: 2px 0; border-bottom: 2px solid var(--stop); background: var(--stop-wash); color: inherit; }
  pre :global(:is(.tok-keyword, .tok-variableName)) { color: var(--code-word); font-weight: 600; }
  pre :global(:is(.tok-string, .tok-string2, .tok-number)) { color: var(--code-text); }
  pre :global(.tok-propertyName) { color: var(--nudge); }
  pre :global(.tok-comment) { color: var(--quiet); }
</style>
