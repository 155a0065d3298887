<script lang="ts">
  import { onMount } from "svelte";

  import Banner from "../../components/Banner.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { Loaded } from "../../lib/loading.svelte";
  import type { ServerScan } from "../../lib/types";
  import FindingRow from "./FindingRow.svelte";
  import ServerNote from "./ServerNote.svelte";

  let { busy, onscan }: { busy: boolean; onscan: (path: string) => void } = $props();

  const scans = new Loaded<ServerScan[]>();
  onMount(() => scans.load(invoke("scan_servers")));
</script>

<Banner text={scans.error} />
{#if scans.value?.length}
  <section class="card list" aria-label="Your MCP servers">
    <header>
      <h2>Your MCP servers</h2>
      <p class="quiet small">Each one’s launch line and own files, without its dependencies.</p>
    </header>
    {#each scans.value as scan, index (index)}
      {const files = $derived(scan.files)}
      <div class="stack">
        <div class="row">
          <p class="grow wrap-anywhere">
            <strong><Text text={scan.name} /></strong> <span class="quiet">in {scan.client}</span><br /><ServerNote {scan} />
          </p>
          {#if files}<button disabled={busy} onclick={() => onscan(files)}>Scan in full</button>{/if}
        </div>
        {#each scan.findings.filter(({ severity }) => severity !== "low").slice(0, 3) as finding, index (index)}<FindingRow {finding} />{/each}
      </div>
    {/each}
  </section>
{/if}
