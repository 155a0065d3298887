<!-- What a draft would have done to past activity. -->
<script lang="ts">
  import { Loaded } from "../../lib/loading.svelte";
  import type { Replay, Verdict } from "../../lib/types";
  import { count, when } from "../../lib/words";
  import Banner from "../Banner.svelte";
  import Icon from "../Icon.svelte";
  import Mark from "../Mark.svelte";
  import Text from "../Text.svelte";

  let { text, replay: fetch }: { text: string; replay: (text: string) => Promise<Replay> } = $props();

  const FIRST_ROWS = 3;
  const WOULD: Record<Verdict, string> = { stop: "would be stopped", ask: "would be asked about", nudge: "would be nudged", allow: "would be let through" };
  const replayed = new Loaded<Replay>();
  let isBusy = $state(false);
  let askedFor: string | undefined;
  let showsAll = $state(false);

  // A replay can take seconds, so only one runs at a time.
  $effect(() => {
    const of = text;
    if (isBusy || of === askedFor) return;
    [isBusy, askedFor] = [true, of];
    replayed.load(fetch(of)).finally(() => (isBusy = false));
  });

  const replay = $derived(replayed.value);
  const changed = $derived(replay?.changes.reduce((sum, [, checks]) => sum + checks, 0) ?? 0);
</script>

<section class="card list" aria-label="Lately" aria-busy={isBusy}>
  {#if replayed.error}
    <div><Banner text={replayed.error} /></div>
  {:else if replay?.since}
    <div class="stack tight">
      <div class="row wrap" role="status">
        <strong class="grow">
          {changed ? `Lately, ${changed.toLocaleString()} of ${count(replay.looked_at, "action")} would change.` : `Lately, no verdict would change.`}
        </strong>
        {#each replay.changes as [verdict, checks] (verdict)}<span class="row"><Mark {verdict} size={15} /> {checks.toLocaleString()} {
              WOULD[verdict]
            }</span>{/each}
      </div>
      {#if replay.same_verdict}<p>{count(replay.same_verdict, "action")} would match different rules, but get the same verdict.</p>{/if}
      <p class="quiet small">
        From {replay.has_older ? "the newest " : ""}{count(replay.looked_at, "action")}, back to {when(replay.since)}. The record cuts long texts and hides
        secrets, files may have changed since, and no judge is asked.
        {#if replay.summaries}{count(replay.summaries, "more is", "more are")} known only by a summary.{/if}
      </p>
    </div>
    {#each showsAll ? replay.rows : replay.rows.slice(0, FIRST_ROWS) as row (row.id)}
      <div class="row change">
        <span class="row marks"><Mark verdict={row.before} /><Icon name="next" size={13} /><span class="for-readers">becomes</span><Mark
            verdict={row.after}
          /></span>
        <span class="grow mono one-line"><Text text={row.headline} /></span>
        <time class="quiet small numbers" datetime={row.time}>{when(row.time)}</time>
      </div>
    {/each}
    {#if replay.rows.length > FIRST_ROWS}
      <div>
        <button class="line quiet" onclick={() => (showsAll = !showsAll)}>
          {showsAll ? "Show fewer" : `Show ${changed > replay.rows.length ? "the newest" : "all"} ${replay.rows.length}`}
        </button>
      </div>
    {/if}
  {:else if replay}
    <p class="quiet">
      {replay.summaries ? "The server has only summaries of past actions, so it cannot try this on them." : "There is no past activity to try it on yet."}
    </p>
  {:else}
    <p class="quiet">Trying it on past activity…</p>
  {/if}
</section>

<style>
  .change { padding-block: 8px; }
  .marks { position: relative; flex: none; gap: 2px; color: var(--quiet); }
</style>
