<!-- What the rules have caught, and the work that checkpoints have saved, since midnight. -->
<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Icon from "../../components/Icon.svelte";
  import Mark from "../../components/Mark.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { ActivityRow, Bar, RecentLoss } from "../../lib/types";
  import { HOUR_MS, PAST, VERDICTS } from "../../lib/words";
  import CheckList from "../activity/CheckList.svelte";
  import { isRewind } from "../sessions/words";
  import Section from "./Section.svelte";

  let { losses }: { losses: RecentLoss[] } = $props();

  const MOST_ROWS = 6;
  const ALL = { search: "", agent: null, project: null, rule: null, verdict: null };
  const today = new Loaded<{ totals?: Bar; caught: ActivityRow[]; midnight: number }>();

  async function fetchToday() {
    const now = new Date();
    const midnight = new Date(now.getFullYear(), now.getMonth(), now.getDate()).getTime();
    const [[totals], ...pages] = await Promise.all([
      invoke("activity_chart", { filter: ALL, first: Math.floor(midnight / HOUR_MS), hours: 26, count: 1 }),
      ...(["stop", "ask", "nudge"] as const).map((verdict) => invoke("activity_page", { filter: { ...ALL, verdict } })),
    ]);
    const rows = pages.flatMap((page) => page.rows).filter((row) => Date.parse(row.time) >= midnight);
    return { totals, midnight, caught: rows.toSorted((one, other) => Date.parse(other.time) - Date.parse(one.time)).slice(0, MOST_ROWS) };
  }
  const savedSince = (time: number) =>
    losses.filter((loss) => !isRewind(loss) && Date.parse(loss.time) >= time).reduce((sum, loss) => sum + loss.file_count, 0);
  const reload = () => today.load(fetchToday());
  $effect(() => void (app.indexed, reload()));
</script>

<!-- It may be another day by now. -->
<svelte:window onfocus={reload} />

<Section title="Today" more={["activity", "All activity"]}>
  <Banner text={today.error ?? app.facets.error} />
  {#if today.value}
    {const { totals, caught, midnight } = $derived(today.value)}
    {const saved = $derived(savedSince(midnight))}
    <ul class="totals">
      {#each VERDICTS as verdict (verdict)}
        <li class="card">
          <strong class="numbers">{(totals?.[verdict] ?? 0).toLocaleString()}</strong>
          <span class="row quiet"><span class="row" aria-hidden="true"><Mark {verdict} size={15} /></span>{PAST[verdict]}</span>
        </li>
      {/each}
      <li class="card" title="Uncommitted files that agents deleted or overwrote, and that Handrail saved first">
        <strong class="numbers">{saved.toLocaleString()}</strong>
        <span class="row quiet"><Icon name="sessions" size={15} />{saved === 1 ? "file" : "files"} saved</span>
      </li>
    </ul>
    {#if caught.length > 0}
      <CheckList label="Caught today, newest first" rows={caught} />
    {:else}
      <p class="quiet">{totals?.allow ? "No action has been stopped, asked about or nudged today." : "No action has been checked today."}</p>
    {/if}
  {/if}
</Section>

<style>
  .totals { display: grid; grid-template-columns: repeat(5, 1fr); gap: 10px; margin-bottom: 4px; }
  li { padding: 10px 16px 12px; }
  li strong { font-size: 24px; font-weight: 620; letter-spacing: -0.02em; }
  li .row { gap: 6px; }
</style>
