<!-- The page around the form and the text editor: saving, discarding, trying and replaying. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Page from "../../components/Page.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Task } from "../../lib/loading.svelte";
  import { toast } from "../../lib/toast.svelte";
  import type { Action, MapText } from "../../lib/types";
  import { count } from "../../lib/words";
  import Replay from "./Replay.svelte";
  import TryIt from "./TryIt.svelte";
  import { work } from "./work.svelte";

  interface Props {
    title: string;
    /** The map as it would be saved. */
    draft: () => Promise<MapText>;
    example?: Action;
    /** Says whether it has dealt with a save that failed. */
    onrefused?: () => Promise<boolean>;
    onclose: () => Promise<void>;
    children: Snippet;
  }
  let { title, draft, example, onrefused, onclose, children }: Props = $props();

  // It would lie over the buttons.
  toast.say("");

  const saving = new Task();
  let isLeaving = $state(false);
  /** What was found out about an earlier draft is no longer shown. */
  const revision = $derived(JSON.stringify(work.open));
  $effect(() => {
    if (revision) saving.error = undefined;
  });

  const save = () =>
    saving.run(async () => {
      try {
        const text = await draft();
        const [inactive, [warning]] = [await invoke("rules_save", { draft: text }), await invoke("rules_lint", { draft: text })];
        if (warning) app.say(`Saved, but look at it again. ${warning.message}`);
        else
          app.say(inactive > 0 ? `Saved. Inactive until a judge is set up: ${count(inactive, "rule")} of this map.` : "Saved. It is active now.");
      } catch (error) {
        if (await onrefused?.()) return;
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
      {@render children()}
      <section class="stack tight"><h2>Try it</h2><TryIt {draft} {revision} {example} /></section>
      {#key revision}<Replay {draft} />{/key}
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
  .editing { display: flex; flex-direction: column; height: 100vh; }
  .body { flex: 1; overflow-y: auto; scroll-padding-block: 24px; }
  footer { border-top: 1px solid var(--line); }
  footer > div { max-width: 940px; margin: 0 auto; padding: 12px 28px; }
</style>
