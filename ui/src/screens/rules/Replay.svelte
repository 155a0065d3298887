<!-- What a draft would have done to past activity. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Icon from "../../components/Icon.svelte";
  import Mark from "../../components/Mark.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { Task } from "../../lib/loading.svelte";
  import type { MapText, Replay, Verdict } from "../../lib/types";
  import { count, when } from "../../lib/words";

  let { draft }: { draft: () => Promise<MapText> } = $props();

  const WOULD: Record<Verdict, string> = { stop: "would be stopped", ask: "would be asked about", nudge: "would be nudged", allow: "would be let through" };
  const replaying = new Task();
  let replay = $state.raw<Replay>();

  const changed = $derived(replay?.changes.reduce((sum, [, checks]) => sum + checks, 0) ?? 0);
  const reveal = (element: HTMLElement) => element.scrollIntoView({ block: "nearest" });
</script>

<section class="stack tight">
  <h2>Replay</h2>
  <div class="card list">
    <div class="row">
      <p class="grow quiet">See what this draft would have done to past activity, compared with your saved rules.</p>
      <button disabled={replaying.busy} onclick={() => replaying.run(async () => (replay = await invoke("rules_replay", { draft: await draft() })))}>
        {replaying.busy ? "Replaying…" : "Replay"}
      </button>
    </div>
    {#if replaying.error}<div {@attach reveal}><Banner text={replaying.error} /></div>{/if}
    {#if replay?.since}
      <div class="stack tight" role="status" {@attach reveal}>
        <strong>{changed ? `${changed.toLocaleString()} of ${count(replay.looked_at, "action")} would change.` : "No verdict would change."}</strong>
        {#each replay.changes as [verdict, checks] (verdict)}<p class="row"><Mark {verdict} /> {checks.toLocaleString()} {WOULD[verdict]}</p>{/each}
        {#if replay.same_verdict}<p>{count(replay.same_verdict, "action")} would match different rules, but get the same verdict.</p>{/if}
        <p class="quiet small">
          It looked at {replay.has_older ? "the newest" : "all"} {count(replay.looked_at, "action")}, back to {when(replay.since)}. The journal cuts long texts
          and hides secrets, and files are read as they are today, so a rule about those may differ. The judge is not asked, so only a judged rule’s instant
          check is replayed.
        </p>
      </div>
      {#each replay.rows as row (row.id)}
        <div class="row change">
          <span class="row marks"><Mark verdict={row.before} /><Icon name="next" size={13} /><span class="for-readers">becomes</span><Mark
              verdict={row.after}
            /></span>
          <span class="grow mono one-line"><Text text={row.headline} /></span>
          <time class="quiet small numbers" datetime={row.time}>{when(row.time)}</time>
        </div>
      {/each}
      {#if changed > replay.rows.length}<p class="quiet small">These are the newest {replay.rows.length}.</p>{/if}
    {:else if replay}
      <p role="status" {@attach reveal}>There is no activity to replay yet.</p>
    {/if}
  </div>
</section>

<style>
  .change { padding-block: 8px; }
  .marks { position: relative; flex: none; gap: 2px; color: var(--quiet); }
</style>
