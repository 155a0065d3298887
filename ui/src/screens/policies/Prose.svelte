<!-- A document's sentence, with what it has between backticks shown as code. -->
<script lang="ts">
  import Text from "../../components/Text.svelte";

  let { text }: { text: string } = $props();
</script>

{#each text.split(/`([^`]+)`/) as piece, index (index)}{#if index % 2}<code><Text text={piece} /></code>{:else}<Text text={piece} />{/if}{/each}

<style>
  code { padding: 0 3px; border-radius: 4px; background: var(--hover); }
</style>
