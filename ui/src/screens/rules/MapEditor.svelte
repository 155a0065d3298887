<!-- A whole map as text. -->
<script lang="ts">
  import Dialog from "../../components/Dialog.svelte";
  import Diff from "../../components/Diff.svelte";
  import MapTextEditor from "../../components/MapTextEditor.svelte";
  import { invoke } from "../../lib/api";
  import { editLines } from "../../lib/diff";
  import type { MapText } from "../../lib/types";
  import Editing from "./Editing.svelte";
  import type { TextWork } from "./work.svelte";

  let { open = $bindable(), onclose }: { open: TextWork; onclose: () => Promise<void> } = $props();

  /** The file as it is now, once that is found to differ from what was opened. */
  let theirs = $state.raw<MapText>();

  const draft = $derived({ ...open.opened, text: open.text });

  async function findConflict(): Promise<boolean> {
    const now = await invoke("rules_open", { file: draft.file }).catch(() => ({ file: draft.file, text: "", version: null }));
    const hasChanged = now.version !== draft.version;
    if (hasChanged) theirs = now;
    return hasChanged;
  }
</script>

<Editing title={open.opened.file} draft={async () => draft} onrefused={findConflict} {onclose}>
  {#if open.rule}<p class="quiet">This rule uses settings that the form does not have, so it is edited as text.</p>{/if}
  <MapTextEditor bind:text={open.text} rule={open.rule} lint={(text) => invoke("rules_lint", { draft: { ...open.opened, text } })} />
</Editing>

{#if theirs}
  {const opened = $derived(theirs)}
  <Dialog title="This file has changed on disk" onclose={() => (theirs = undefined)}>
    <p>Nothing was saved. If you keep your text and save again, this is what changes in the file as it is now.</p>
    <Diff title={draft.file} lines={editLines({ path: draft.file, content: draft.text }, opened.text)} />
    {#snippet footer()}
      <button class="danger" onclick={() => (open = { kind: "text", opened, text: opened.text })}>Discard my text</button>
      <button onclick={() => ((open.opened = opened), (theirs = undefined))}>Keep my text</button>
    {/snippet}
  </Dialog>
{/if}
