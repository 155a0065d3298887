<!-- Text that came from an agent. A character that cannot be seen, or that passes for a space, is named instead. -->
<script lang="ts">
  let { text }: { text: string } = $props();

  const UNSEEN = /((?![\n\t ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}])/u;
  const name = (letter: string) => `U+${letter.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
</script>

{#each text.split(UNSEEN) as piece, index (index)}{#if index % 2}<span>{name(piece)}</span>{:else}{piece}{/if}{/each}

<style>
  span { margin: 0 1px; padding: 0 3px; border-radius: 3px; outline: 1px solid; color: var(--stop); font: 10px var(--mono); }
</style>
