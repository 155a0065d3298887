<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import type { ScanReport } from "../../lib/types";
  import { count } from "../../lib/words";
  import FindingRow from "./FindingRow.svelte";
  import { REASONS, tally } from "./words";

  let { report, onignored }: { report: ScanReport; onignored: () => void } = $props();

  const PAGE = 100;
  let shown = $state(PAGE);

  const gaps = $derived(
    Object.entries(REASONS)
      .map(([reason, title]) => ({ title, paths: report.skipped.filter((skip) => skip.reason === reason) }))
      .filter(({ paths }) => paths.length > 0),
  );
  const isWhole = $derived(report.scanned > 0 && report.skipped.every(({ reason }) => reason === "git"));
  const tone = $derived(report.counts.critical + report.counts.high > 0 ? "error" : isWhole && !report.counts.medium ? "good" : "info");
  const headline = $derived(`${tally(report.counts)} in ${count(report.scanned, "file")}.${isWhole ? "" : " Not everything was scanned."}`);
</script>

<Banner {tone} text={report.scanned + report.findings.length > 0 ? headline : "Nothing was scanned."}>
  {#if report.skipped.some(({ reason }) => reason === "ignored")}<button onclick={onignored}>Scan ignored files too</button>{/if}
</Banner>
{#if report.findings.length > 0}
  <section class="card list" aria-label="Findings">
    {#each report.findings.slice(0, shown) as finding, index (index)}<FindingRow {finding} />{/each}
    {#if report.findings.length > shown}<div><button onclick={() => (shown += PAGE)}>Show more</button></div>{/if}
  </section>
{/if}
{#if gaps.length > 0}
  <section class="card list" aria-label="Not scanned">
    <h2>Not scanned</h2>
    {#each gaps as { title, paths } (title)}
      <details>
        <summary>{title} ({paths.length.toLocaleString()})</summary>
        <ul class="mono wrap-anywhere">
          {#each paths.slice(0, PAGE) as { path, detail }, index (index)}
            <li><Text text={path} /> <span class="quiet"><Text text={detail ?? ""} /></span></li>
          {/each}
          {#if paths.length > PAGE}<li class="quiet">and {(paths.length - PAGE).toLocaleString()} more</li>{/if}
        </ul>
      </details>
    {/each}
  </section>
{/if}

<style>
  ul { margin-top: 6px; }
</style>
