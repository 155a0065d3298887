<!-- One action of a session, with the files that it changed. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Mark from "../../components/Mark.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { Task } from "../../lib/loading.svelte";
  import type { FileChangeKind, SessionStep } from "../../lib/types";
  import { outcomeWords, sentence, when } from "../../lib/words";
  import FileRow from "./FileRow.svelte";
  import { rewinding } from "./rewinding.svelte";

  let { step, project, onopen }: { step: SessionStep; project: string; onopen: () => void } = $props();

  const FIRST_FILES = 8;
  const VERBS: Record<FileChangeKind, string> = { created: "Created", deleted: "Deleted", changed: "Changed", mode: "New mode" };
  const restoring = new Task();
  let showsAll = $state(false);
  const check = $derived(step.check);
  const outcome = $derived(check.outcomes.at(-1));
  const files = $derived(showsAll ? step.files : step.files.slice(0, FIRST_FILES));
  const restore = (path: string) => restoring.run(() => rewinding.restore(check.id, { paths: [/^(\/|\w:)/.test(path) ? path : `${project}/${path}`] }));
</script>

<li>
  <div class="row head">
    <button class="line grow" onclick={onopen}>
      <Mark verdict={check.verdict} />
      <span class="grow">
        <span class="mono one-line"><Text text={step.headline} /></span>
        {#if check.description}<span class="quiet small one-line"><Text text={check.description} /></span>{/if}
      </span>
      {#if outcome}<span class="tag">{outcomeWords(outcome)[0]}</span>{/if}
      <time class="quiet small numbers" datetime={check.time}>{when(check.time, true)}</time>
    </button>
    <span class="row end">
      {#if step.has_checkpoint}
        <button class="plain small" onclick={() => (rewinding.shown = { check: check.id, scope: "onward" })}>Rewind to here</button>
      {/if}
    </span>
  </div>
  <div class="below">
    {#each check.findings as finding, index (index)}<p class="quiet small wrap-anywhere"><Text text={finding.text} /></p>{/each}
    {#each files as file (file.path)}
      <FileRow {file} verb={VERBS[file.change]} load={() => invoke("sessions_difference", { check: check.id, path: file.path })}>
        {#if file.is_loss}<span class="tag waits">Uncommitted work</span>{/if}
        {#if file.unsaved}
          <span class="quiet small">Not saved: {file.unsaved}</span>
        {:else if file.change !== "created"}
          <button class="plain small" disabled={restoring.busy} aria-label="Restore {file.path}" onclick={() => restore(file.path)}>Restore</button>
        {/if}
      </FileRow>
    {/each}
    {#if step.files.length > files.length}
      <button class="plain small" onclick={() => (showsAll = true)}>Show {(step.files.length - files.length).toLocaleString()} more</button>
    {:else if step.file_count > files.length}
      <p class="quiet small">And {(step.file_count - files.length).toLocaleString()} more. A rewind puts those back too.</p>
    {/if}
    {#each step.history as words, index (index)}<p class="small"><Text text={sentence(words)} /></p>{/each}
    {#if step.has_checkpoint && !step.has_ended}<p class="quiet small">
        Saved first. The agent has not said that it ended, so its changes are not listed.
      </p>{/if}
    <Banner text={restoring.error} />
  </div>
</li>

<style>
  li { padding: 0; }
  .head { gap: 0; }
  .head button.line { min-height: 36px; padding-block: 6px; }
  .one-line { display: block; }
  .end { flex: none; width: 118px; }
  .below:has(> :global(*)) { padding: 0 16px 8px 46px; }
</style>
