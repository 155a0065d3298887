<!-- The window's page around the rule editor: where the rule goes, trying it, saving and discarding. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Diff from "../../components/Diff.svelte";
  import Page from "../../components/Page.svelte";
  import { Editor } from "../../components/rule/editor.svelte";
  import RuleEditor from "../../components/rule/RuleEditor.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { editLines } from "../../lib/diff";
  import { Task } from "../../lib/loading.svelte";
  import { toast } from "../../lib/toast.svelte";
  import type { MapText, Rulebook } from "../../lib/types";
  import { baseName, count } from "../../lib/words";
  import { DEFAULT_FILE } from "./forms";
  import TryIt from "./TryIt.svelte";
  import { type OpenWork, work } from "./work.svelte";

  let { open = $bindable(), book, onclose }: { open: OpenWork; book: Rulebook; onclose: () => Promise<void> } = $props();

  const editor = new Editor({
    understand: (sentence) => invoke("rules_understand", { sentence }),
    preview: (work) => invoke("rules_preview", { work }),
    tools: () => invoke("rules_tool_choices"),
    lint: (text) => invoke("rules_lint", { draft: { ...open.opened, text } }),
    replay: (text) => invoke("rules_replay", { draft: { ...open.opened, text } }),
  }, () => open);

  // It would lie over the buttons.
  toast.say("");

  const saving = new Task();
  let isLeaving = $state(false);
  /** The file as it is now, once that is found to differ from what was opened, and the text that would replace it. */
  let conflict = $state.raw<{ theirs: MapText; mine: string }>();
  /** What was found out about an earlier draft is no longer shown. */
  const revision = $derived(JSON.stringify(open));
  $effect(() => {
    if (revision) saving.error = undefined;
  });

  const isNew = $derived(open.was !== undefined && !open.was.text || open.example !== undefined);
  const title = $derived(isNew ? "New rule" : open.was ? "Edit rule" : baseName(open.opened.file));
  const maps = $derived([...book.own, ...book.projects].filter((map) => map.file));
  const isOnlyForm = $derived(!open.showsText && open.text === open.opened.text);

  const moveTo = (file: string) =>
    saving.run(async () => {
      const opened = await invoke("rules_open_or_start", { file });
      [open.opened, open.text] = [opened, opened.text];
    });

  /** A change to one rule's parts goes into the file as it is now, whatever else has changed there. */
  async function draft(): Promise<MapText> {
    const [text, { opened, id, was, form }] = [await editor.text(), open];
    if (!isOnlyForm || !form || !was || open.others?.length) return { ...opened, text };
    return invoke("rules_draft", { file: opened.file, edit: id === undefined ? { edit: "add_rule", form } : { edit: "change_rule", id, was, form } });
  }

  async function findConflict(): Promise<boolean> {
    const { file, version } = open.opened;
    const theirs = await invoke("rules_open", { file }).catch(() => ({ file, text: "", version: null }));
    if (theirs.version !== version) conflict = { theirs, mine: await editor.text() };
    return theirs.version !== version;
  }

  const save = () =>
    saving.run(async () => {
      try {
        const text = await draft();
        const [inactive, [warning]] = [await invoke("rules_save", { draft: text }), await invoke("rules_lint", { draft: text })];
        if (warning) app.say(`Saved, but look at it again. ${warning.message}`);
        else if (inactive > 0) app.say(`Saved. Inactive until a judge is set up: ${count(inactive, "rule")} of this map.`);
        else if (!open.showsText && open.form?.judge && !book.has_judge) app.say("Saved. Only its instant check applies until a judge is set up.");
        else app.say(!open.showsText && open.form?.learning ? "Saved. It is on trial." : "Saved. It is active now.");
      } catch (error) {
        if (await findConflict()) return;
        throw error;
      }
      await onclose();
    });

  function shortcut(event: KeyboardEvent) {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    save();
  }
</script>

<svelte:window onkeydown={shortcut} />

<div class="editing">
  <div class="body">
    <Page {title}>
      {#if open.showsText && editor.preview.value?.rule?.form === null && !editor.problem}
        <p class="quiet">This rule uses settings that the parts do not have, so it is edited as text.</p>
      {/if}
      <RuleEditor {editor} noJudge={book.has_judge ? undefined : "No judge is set up, so only the instant check applies. You can add a judge in Settings."}>
        {#snippet place()}
          <label class="row quiet">
            Map
            <select disabled={open.id !== undefined || !isOnlyForm} bind:value={() => open.opened.file, moveTo}>
              {#if !maps.some(({ file }) => file === DEFAULT_FILE)}<option value={DEFAULT_FILE}>My rules</option>{/if}
              {#each maps as { file, name, place, fault } (file)}
                <option value={file} disabled={Boolean(fault)}>{name}{file === place ? "" : `, in ${app.short(place)}`}</option>
              {/each}
            </select>
          </label>
        {/snippet}
      </RuleEditor>
      <section class="stack tight"><h2>Try it</h2><TryIt {draft} rule={editor.preview.value?.rule?.id} {revision} example={open.example} /></section>
    </Page>
  </div>
  <footer>
    <div class="stack tight">
      <Banner text={saving.error} />
      <div class="row">
        <span class="grow quiet small">{work.isUnsaved ? "Not saved yet" : ""}</span>
        <button onclick={() => (work.isUnsaved ? (isLeaving = true) : onclose())}>Cancel</button>
        <button class="primary" disabled={saving.busy} onclick={save}>Save</button>
      </div>
    </div>
  </footer>
</div>

{#if conflict}
  {const { theirs, mine } = $derived(conflict)}
  <Dialog title="This file has changed on disk" onclose={() => (conflict = undefined)}>
    <p>Nothing was saved. If you keep your text and save again, this is what changes in the file as it is now.</p>
    <Diff title={app.short(theirs.file)} lines={editLines({ path: theirs.file, content: mine }, theirs.text)} />
    {#snippet footer()}
      <button class="danger" onclick={() => (open = { opened: theirs, text: theirs.text, showsText: true })}>Discard my text</button>
      <button onclick={() => ((open.opened = theirs), (conflict = undefined))}>Keep my text</button>
    {/snippet}
  </Dialog>
{/if}
{#if isLeaving}
  <Confirm
    title="Discard your changes?"
    text="What you have not saved will be lost."
    yes="Discard"
    no="Keep editing"
    onyes={onclose}
    onclose={() => (isLeaving = false)}
  />
{/if}

<style>
  .editing { display: flex; flex-direction: column; height: 100%; }
  select { max-width: 280px; color: var(--text); }
  .body { position: relative; flex: 1; overflow-y: auto; scroll-padding-block: 24px; }
  footer { border-top: 1px solid var(--line); }
  footer > div { max-width: 940px; margin: 0 auto; padding: 12px 28px; }
</style>
