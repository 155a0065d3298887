<!-- Why an action got its verdict. -->
<script lang="ts">
  import type { Decision } from "../lib/types";
  import Banner from "./Banner.svelte";
  import FindingView from "./FindingView.svelte";
  import Mark from "./Mark.svelte";

  let { decision }: { decision: Decision } = $props();
</script>

{#each decision.findings as finding, index (index)}
  <FindingView {finding} />
{:else}
  <p class="row"><Mark verdict="allow" /> <strong>No rule holds it{decision.read_only ? ", and it only reads" : ""}.</strong></p>
{/each}
{#each decision.learning ?? [] as finding, index (index)}<FindingView {finding} note="Only counted: this rule is learning" />{/each}
{#each decision.paused ?? [] as finding, index (index)}<FindingView {finding} note="Only counted: Handrail was paused" />{/each}
{#if decision.effects?.length}
  <p class="row wrap quiet small">Effects {#each decision.effects as effect (effect)}<span class="tag">{effect}</span>{/each}</p>
{/if}
{#each [...(decision.errors ?? []), ...(decision.warnings ?? [])] as text, index (index)}<Banner {text} />{/each}
