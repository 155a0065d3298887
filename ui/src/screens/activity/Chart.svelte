<script lang="ts">
  import Mark from "../../components/Mark.svelte";
  import Segments from "../../components/Segments.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded } from "../../lib/loading.svelte";
  import type { ActivityFilter, Bar, Verdict } from "../../lib/types";
  import { HOUR_MS, PAST, VERDICTS } from "../../lib/words";

  let { filter }: { filter: ActivityFilter } = $props();

  const chart = new Loaded<{ bars: Bar[]; first: number; hours: number }>();
  let span = $state<"day" | "month">("day");

  // The search is left out, so that typing does not fetch the same chart again.
  const facets = $derived(JSON.stringify({ ...filter, search: "" }));
  $effect(() => {
    void app.indexed;
    const [hours, count] = span === "day" ? [1, 24] : [24, 30];
    const now = new Date();
    const latest = span === "day" ? now : new Date(now.getFullYear(), now.getMonth(), now.getDate());
    const first = Math.floor(latest.getTime() / HOUR_MS) - hours * (count - 1);
    chart.load(invoke("activity_chart", { filter: JSON.parse(facets), first, hours, count }).then((bars) => ({ bars, first, hours })));
  });

  const bars = $derived(chart.value?.bars ?? []);
  const tallest = $derived(Math.max(1, ...bars.map((bar) => bar.stop + bar.ask + bar.nudge + bar.allow)));
  const total = (verdict: Verdict) => bars.reduce((sum, bar) => sum + bar[verdict], 0);

  function label(index: number): string {
    const { first = 0, hours = 1 } = chart.value ?? {};
    const middle = new Date((first + (index + 0.5) * hours) * HOUR_MS);
    return middle.toLocaleString(undefined, hours === 1 ? { hour: "numeric" } : { month: "short", day: "numeric" });
  }
  const tip = (bar: Bar, index: number) => `${label(index)}: ${VERDICTS.map((verdict) => `${bar[verdict]} ${PAST[verdict]}`).join(", ")}`;
</script>

<section class="card padded stack" aria-label="Checks over time">
  <div class="row wrap totals">
    {#each VERDICTS as verdict (verdict)}
      <span class="row total"><Mark {verdict} size={16} /><strong>{total(verdict).toLocaleString()}</strong> <span class="quiet">{PAST[verdict]}</span></span>
    {/each}
    <span class="grow quiet small">{filter.search ? "Not narrowed by the search" : ""}</span>
    <Segments label="Period" options={[["day", "24 hours"], ["month", "30 days"]]} bind:value={span} />
  </div>
  <div aria-hidden="true">
    <div class="bars">
      {#each bars as bar, index (index)}
        <div class="bar" title={tip(bar, index)}>
          {#each VERDICTS.filter((verdict) => bar[verdict] > 0) as verdict (verdict)}
            <div class={verdict} style:height="{(100 * bar[verdict]) / tallest}%"></div>
          {/each}
        </div>
      {/each}
    </div>
    <div class="axis quiet small">
      {#each [0, bars.length >> 1, bars.length - 1] as index, place (place)}<span>{label(index)}</span>{/each}
    </div>
  </div>
</section>

<style>
  .totals { gap: 6px 18px; }
  .total { gap: 5px; }
  .bars { display: flex; gap: 4px; height: 72px; border-bottom: 1px solid var(--line); }
  .bar { display: flex; flex: 1; flex-direction: column; justify-content: flex-end; gap: 1px; }
  .bar:hover { background: var(--hover); }
  .bar > div { min-height: 3px; }
  .bar > div:first-child { border-radius: 3px 3px 0 0; }
  .stop { background: var(--stop); }
  .ask { background: var(--ask-mark); }
  .nudge { background: var(--nudge); }
  .allow { background: color-mix(in srgb, var(--edge) 45%, transparent); }
  .axis { display: flex; justify-content: space-between; margin: 4px 0 -6px; }
</style>
