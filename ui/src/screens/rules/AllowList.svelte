<script lang="ts">
  import { untrack } from "svelte";

  import FormDialog from "../../components/FormDialog.svelte";
  import type { BookMap } from "../../lib/types";
  import Lines from "./Lines.svelte";

  let { map, onsave, onclose }: { map: BookMap; onsave: (list: string[]) => Promise<void>; onclose: () => void } = $props();

  const isPaths = $derived(map.optional?.takes === "paths");
  let list = $state(untrack(() => map.optional?.list ?? (isPaths ? [".", "/tmp"] : [])));
</script>

<FormDialog narrow title={map.name} onsave={() => onsave(list.map((item) => item.trim()).filter(Boolean))} {onclose}>
  <p>{map.description}</p>
  {#if isPaths}
    <Lines label="Allowed paths" hint="One a line. A dot stands for the project, and ~ for your home folder." bind:list />
  {:else}
    <Lines label="Allowed hosts" hint="One a line, such as github.com or *.github.com. This computer is always allowed." bind:list />
  {/if}
</FormDialog>
