<!-- A whole map as text. -->
<script lang="ts">
  import { untrack } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Diff from "../../components/Diff.svelte";
  import Icon from "../../components/Icon.svelte";
  import Text from "../../components/Text.svelte";
  import { api } from "../../lib/api";
  import { editLines } from "../../lib/diff";
  import { Loaded } from "../../lib/loading.svelte";
  import type { MapText, TextFault } from "../../lib/types";
  import { sentence } from "../../lib/words";
  import { Editor } from "./codemirror";
  import Editing from "./Editing.svelte";
  import type { TextWork } from "./work.svelte";

  let { open = $bindable(), onclose }: { open: TextWork; onclose: () => Promise<void> } = $props();

  const TYPING_PAUSE = 250;
  const faults = new Loaded<TextFault[]>();
  let editor = $state.raw<Editor>();
  /** The file as it is now, once that is found to differ from what was opened. */
  let theirs = $state.raw<MapText>();

  const draft = $derived({ ...open.opened, text: open.text });

  function mount(host: HTMLElement) {
    const { text, rule } = untrack(() => ({ ...open }));
    const mounted = new Editor(host, text, (typed) => (open.text = typed));
    mounted.goTo(text.split("\n").findIndex((line) => rule && line.match(/^\s*id\s*=\s*["'](.*?)["']/i)?.[1] === rule) + 1);
    editor = mounted;
    return () => mounted.destroy();
  }

  $effect(() => {
    const typed = draft;
    const timer = setTimeout(() => faults.load(api.lintMap(typed)), TYPING_PAUSE);
    return () => clearTimeout(timer);
  });
  $effect(() => editor?.mark(faults.value ?? []));

  async function findConflict(): Promise<boolean> {
    const now = await api.openMap(draft.file).catch(() => ({ file: draft.file, text: "", version: null }));
    const hasChanged = now.version !== draft.version;
    if (hasChanged) theirs = now;
    return hasChanged;
  }
</script>

<Editing title={open.opened.file} draft={async () => draft} onrefused={findConflict} {onclose}>
  {#if open.rule}<p class="quiet">This rule says more than the form can, so it is edited as text.</p>{/if}
  <div class="card frame">
    <div class="editor" {@attach mount}></div>
    <div class="faults small" aria-live="polite">
      {#each faults.value ?? [] as { line, column, message, is_warning }, index (index)}
        <button class="line" onclick={() => editor?.goTo(line, column)}>
          <span class={["row numbers", is_warning ? "warning" : "error"]}><Icon name="warning" size={15} />Line {line}</span>
          <span class="grow wrap-anywhere"><Text text={is_warning ? message : sentence(message.trim())} /></span>
        </button>
      {:else}
        <p class="row quiet">{#if faults.value}<Icon name="check" size={15} />No faults{:else}Checking…{/if}</p>
      {/each}
    </div>
  </div>
  <Banner text={faults.error} />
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

<style>
  .frame { isolation: isolate; overflow: hidden; }
  .frame:has(.editor:focus-within) { border-color: var(--accent); }
  .editor { height: max(260px, 100vh - 340px); }
  .faults { max-height: 130px; overflow-y: auto; border-top: 1px solid var(--line); }
  .faults > p, .faults > button { align-items: flex-start; padding: 6px 12px; }
  .faults > p { align-items: center; }
  .error, .warning { flex: none; font-weight: 560; }
  .error { color: var(--stop); }
  .warning { color: var(--ask); }
</style>
