<!-- Checks, each of which opens in full. -->
<script lang="ts">
  import Mark from "../../components/Mark.svelte";
  import Text from "../../components/Text.svelte";
  import { app } from "../../lib/app.svelte";
  import type { ActivityRow } from "../../lib/types";
  import { baseName, outcomeWords, when } from "../../lib/words";
  import Detail from "./Detail.svelte";
  import { wrong } from "./wrong.svelte";

  let { label, rows }: { label: string; rows: ActivityRow[] } = $props();

  let selected = $state<string>();
  const hasFired = (row: ActivityRow) => row.rules.length > 0 && (row.verdict !== "allow" || row.monitored);
  const hasButtons = $derived(rows.some(hasFired));
</script>

<ol class="card list" aria-label={label}>
  {#each rows as row (row.id)}
    <li class="row">
      <button class="line grow" onclick={() => (selected = row.id)}>
        <Mark verdict={row.verdict} />
        <span class="grow mono one-line"><Text text={row.headline} /></span>
        {#if row.dry_run}<span class="tag">Dry run</span>{/if}
        {#if row.monitored}<span class={["tag", { bad: row.monitored === "stop" }]}>Would {row.monitored}</span>{/if}
        {#if row.outcome}<span class="tag">{outcomeWords(row.outcome)[0]}</span>{/if}
        <span class="quiet small one-line origin"><Text text="{app.agentName(row.agent)} · {baseName(row.project)}" /></span>
        <time class="quiet small numbers" datetime={row.time}>{when(row.time)}</time>
      </button>
      {#if hasButtons}
        <span class="row end">
          {#if hasFired(row)}<button class="plain small" onclick={() => (wrong.check = row.id)}>This was wrong</button>{/if}
        </span>
      {/if}
    </li>
  {/each}
</ol>

{#if selected}<Detail id={selected} onclose={() => (selected = undefined)} />{/if}

<style>
  ol { overflow: hidden; }
  ol > li.row { gap: 0; }
  li button.line { min-height: 36px; padding-block: 0; }
  .origin { flex: none; width: 22%; }
  time { min-width: 58px; text-align: right; }
  .end { flex: none; width: 118px; }
</style>
