<!-- A rule's or a message's words. What stands between backticks is shown as code, and a blank such as {record.order} by its name. -->
<script lang="ts">
  import Text from "./Text.svelte";

  /** `hasBlanks` is for a rule's `fix` that has not been filled in. */
  let { text, hasBlanks = false }: { text: string; hasBlanks?: boolean } = $props();

  const BLANK = /\{(?:(?:record|row|args)\.)?([\w.]+)\}/;
</script>

{#snippet words(text: string)}
  {#each hasBlanks ? text.split(BLANK) : [text] as piece, index (index)}{#if index % 2}<var>{piece.replace(/[._]/g, " ")}</var>{:else}<Text
        text={piece}
      />{/if}{/each}
{/snippet}

{#each text.split(/`([^`\n]+)`/) as piece, index (index)}{#if index % 2}<code><Text text={piece} /></code>{:else}{@render words(piece)}{/if}{/each}

<style>
  code { padding: 0 3px; border-radius: 4px; background: var(--hover); font-size: 0.93em; }
  var { border-bottom: 1px dashed; }
</style>
