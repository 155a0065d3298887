<!-- Uncommitted work that agents have destroyed, and the rewinds. With `since`, only the work that is still gone. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import { type Loaded, Task } from "../../lib/loading.svelte";
  import type { RecentLoss } from "../../lib/types";
  import { baseName, when } from "../../lib/words";
  import { rewinding } from "./rewinding.svelte";
  import { isRewind, titleOf } from "./words";

  let { losses, since }: { losses: Loaded<RecentLoss[]>; since?: number } = $props();

  const FIRST_ROWS = 5;
  const restoring = new Task();
  let showsAll = $state(false);

  const isListed = (loss: RecentLoss) => since === undefined || (!isRewind(loss) && !loss.is_restored && Date.parse(loss.time) >= since);
  const rows = $derived(losses.value?.filter(isListed) ?? []);

  function what({ files, file_count, history }: RecentLoss): string {
    const more = file_count > 3 ? ` and ${(file_count - 3).toLocaleString()} more` : "";
    return [...(file_count > 0 ? [files.slice(0, 3).join(", ") + more] : []), ...history].join("; ");
  }
</script>

<Banner text={losses.error ?? restoring.error} />
{#if rows.length > 0}
  <section class="stack tight" aria-label="Lost work">
    <h2>Lost work</h2>
    <p class="quiet small">An agent deleted or overwrote these uncommitted files. Handrail saved them first.</p>
    <ol class="card list">
      {#each showsAll ? rows : rows.slice(0, FIRST_ROWS) as loss (loss.check)}
        <li class="row">
          <span class="grow">
            <strong class="one-line"><Text text={isRewind(loss) ? `You put back ${what(loss) || "earlier versions"}` : what(loss)} /></strong>
            <span class="quiet small one-line">
              {when(loss.time)} ·
              {#if isRewind(loss)}in <Text text={baseName(loss.project)} />{:else}<Text text={titleOf(loss)} /> · <code><Text text={loss.action} /></code>{/if}
            </span>
          </span>
          {#if loss.is_restored}
            <span class="tag good">{isRewind(loss) ? "Undone" : "Restored"}</span>
          {:else if isRewind(loss)}
            <button onclick={() => (rewinding.shown = { check: loss.check, scope: "step" })}>Undo…</button>
          {:else}
            <button class="plain" onclick={() => (rewinding.shown = { check: loss.check, scope: "lost" })}>Show</button>
            <button disabled={restoring.busy} onclick={() => restoring.run(() => rewinding.restore(loss.check, "lost"))}>Restore</button>
          {/if}
        </li>
      {/each}
    </ol>
    {#if !showsAll && rows.length > FIRST_ROWS}
      <div><button class="plain small" onclick={() => (showsAll = true)}>Show {rows.length - FIRST_ROWS} more</button></div>
    {/if}
  </section>
{/if}

<style>
  .one-line { display: block; }
</style>
