<script lang="ts">
  import { StreamLanguage } from "@codemirror/language";
  import { shell } from "@codemirror/legacy-modes/mode/shell";
  import { classHighlighter, highlightCode } from "@lezer/highlight";

  import CodeBox from "./CodeBox.svelte";
  import Text from "./Text.svelte";

  let { command }: { command: string } = $props();

  const LONGEST_HIGHLIGHTED = 20_000;
  const { parser } = StreamLanguage.define(shell);

  const pieces = $derived.by(() => {
    if (command.length > LONGEST_HIGHLIGHTED) return [{ text: command, style: "" }];
    const pieces: { text: string; style: string }[] = [];
    const add = (text: string, style = "") => pieces.push({ text, style });
    highlightCode(command, parser.parse(command), classHighlighter, add, () => add("\n"));
    return pieces;
  });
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
