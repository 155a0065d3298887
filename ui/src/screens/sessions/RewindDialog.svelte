<!-- What a rewind would do, before it does it. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { LeftOutFile, RewindDoes, RewindPreview } from "../../lib/types";
  import { count, sentence } from "../../lib/words";
  import FileRow from "./FileRow.svelte";
  import { rewinding, type Wanted } from "./rewinding.svelte";

  let { wanted }: { wanted: Wanted } = $props();

  const MOST_ROWS = 200;
  const VERBS: Record<RewindDoes, string> = { bring_back: "Bring back", revert: "Revert", remove: "Remove", reset_mode: "Reset mode" };
  const preview = new Loaded<RewindPreview>();
  const applying = new Task();
  const { check, scope, done } = $derived(wanted);
  $effect(() => void (rewinding.changes, done ?? preview.load(invoke("rewind_preview", { check, scope }))));

  // Those that somebody has changed come first, so that a long list does not hide them.
  const files = $derived(preview.value?.files.toSorted((one, other) => Number(other.changed_since) - Number(one.changed_since)) ?? []);
  const changed = $derived(files.filter((file) => file.changed_since).length);
  const hasWork = $derived(files.length + (preview.value?.history.length ?? 0) > 0);
  const close = () => (rewinding.shown = undefined);
</script>

<Dialog title={done ? "Not all of it is back" : scope === "onward" ? "Rewind to here?" : "Put these files back?"} onclose={close}>
  <Banner text={preview.error ?? applying.error} />
  {#if done}
    {@render leftOut(done.failed)}
  {:else if preview.value}
    {const { action, history, left_out, has_unreported_end } = $derived(preview.value)}
    <p class="wrap-anywhere">
      Back to just before {#if action}<code><Text text={action} /></code>{:else}your earlier rewind{/if}{
        scope === "onward" ? ", and before all that this session did next" : ""
      }.
      {hasWork ? "The files as they are now are saved first." : "There is nothing to put back."}
    </p>
    {#if changed > 0}<Banner tone="info" text="{count(changed, 'file has', 'files have')} been changed since. A rewind replaces that work too." />{/if}
    {#if has_unreported_end && hasWork}<Banner
        tone="info"
        text="The agent did not say when an action ended, so the list may include changes that came later."
      />{/if}
    <div>
      {#each files.slice(0, MOST_ROWS) as file (file.path)}
        <FileRow {file} verb={VERBS[file.does]} load={() => invoke("rewind_difference", { check, scope, path: file.path })}>
          {#if file.changed_since}<span class="tag waits">Changed since</span>{/if}
        </FileRow>
      {/each}
      {#if files.length > MOST_ROWS}<p class="quiet small">And {(files.length - MOST_ROWS).toLocaleString()} more.</p>{/if}
      {#each history as words, index (index)}<p><Text text={sentence(words)} /></p>{/each}
    </div>
    {#if left_out.length > 0}
      <h3>Left as they are</h3>
      {@render leftOut(left_out)}
    {/if}
  {/if}

  {#snippet footer()}
    <button onclick={close}>{done || !hasWork ? "Close" : "Cancel"}</button>
    {#if !done && hasWork}
      <button class="primary" disabled={applying.busy} onclick={() => applying.run(() => rewinding.apply(wanted, preview.value?.seal ?? ""))}>Rewind</button>
    {/if}
  {/snippet}
</Dialog>

{#snippet leftOut(all: LeftOutFile[])}
  <ul>
    {#each all.slice(0, MOST_ROWS) as { path, why }, index (index)}
      <li class="wrap-anywhere"><code><Text text={path} /></code> <span class="quiet small"><Text text={sentence(why)} /></span></li>
    {/each}
    {#if all.length > MOST_ROWS}<li class="quiet small">And {(all.length - MOST_ROWS).toLocaleString()} more.</li>{/if}
  </ul>
{/snippet}
