<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Page from "../../components/Page.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { ActivityFilter, ActivityPage, ExportFormat } from "../../lib/types";
  import { count } from "../../lib/words";
  import Chart from "./Chart.svelte";
  import CheckList from "./CheckList.svelte";
  import Filters from "./Filters.svelte";

  const NO_FILTER: ActivityFilter = { search: "", agent: null, project: null, rule: null, verdict: null };
  const page = new Loaded<ActivityPage>();
  const exporting = new Task();
  let filter = $state({ ...NO_FILTER });

  const wanted = $derived($state.snapshot(filter));
  const isFiltered = $derived(Object.values(wanted).some(Boolean));
  /** Where each page after the first starts. A new filter goes back to the first, which is the one that moves. */
  let trail = $derived<number[]>(wanted && []);

  $effect(() => {
    void app.indexed;
    page.load(invoke("activity_page", { filter: wanted, before: trail.at(-1) ?? null }));
  });

  const save = (format: ExportFormat) =>
    exporting.run(async () => {
      const { file, checks } = await invoke("activity_export", { filter: wanted, format });
      app.say(`Saved ${count(checks, "check")} to ${app.short(file)}`);
    });
</script>

<Page title="Activity">
  {#snippet actions()}
    <button disabled={exporting.busy || !page.value?.rows.length} onclick={() => save("csv")}>Export CSV</button>
    <button disabled={exporting.busy || !page.value?.rows.length} onclick={() => save("jsonl")}>Export JSON Lines</button>
  {/snippet}

  <Banner text={app.facets.error ?? page.error ?? exporting.error} />
  {#if app.indexing}<Banner tone="info" text="Reading the journal. The newest activity will follow in a moment." />{/if}
  {#if page.value?.rows.length === 0 && !app.facets.value?.agents.length}
    <Empty icon="activity" title="No activity yet" text="Every action that Handrail checks is listed here, with what was decided and why." />
  {:else if page.value}
    {const { rows, next } = $derived(page.value)}
    <Chart filter={wanted} />
    <Filters bind:filter />
    {#if rows.length > 0}
      <CheckList label="Checks, newest first" {rows} />
    {:else if isFiltered}
      <Empty icon="search" title="Nothing matches" text="Search matches the beginning of a word in an action or a rule, or a check’s id.">
        <button onclick={() => (filter = { ...NO_FILTER })}>Clear filters</button>
      </Empty>
    {/if}
    {#if next !== null || trail.length > 0}
      <div class="row">
        <button disabled={trail.length === 0} onclick={() => (trail = trail.slice(0, -1))}>Newer</button>
        <button disabled={next === null} onclick={() => next !== null && (trail = [...trail, next])}>Older</button>
      </div>
    {/if}
  {/if}
</Page>
