<!-- Why an action got its verdict. -->
<script lang="ts">
  import type { Decision } from "../lib/types";
  import Banner from "./Banner.svelte";
  import FindingView from "./FindingView.svelte";
  import JudgedView from "./JudgedView.svelte";
  import Mark from "./Mark.svelte";
  import PaymentView from "./PaymentView.svelte";
  import Text from "./Text.svelte";
  import Unmapped from "./Unmapped.svelte";

  let { decision }: { decision: Decision } = $props();
</script>

{#if decision.dry_run}<Banner tone="info" text="This was a dry run: the call was only previewed." />{/if}
{#each decision.findings as finding, index (index)}
  <FindingView {finding} />
{:else}
  {const why = $derived(decision.monitored?.length ? ", because monitor mode was on" : decision.read_only ? ", and it only reads" : "")}
  <p class="row"><Mark verdict="allow" /> <strong>No rule blocks it{why}.</strong></p>
{/each}
{#if decision.payment && decision.verdict !== "ask" && decision.verdict !== "stop"}<PaymentView payment={decision.payment} />{/if}
{#each decision.learning ?? [] as finding, index (index)}<FindingView {finding} note="Recorded only: this rule is on trial" />{/each}
{#each decision.paused ?? [] as finding, index (index)}<FindingView {finding} note="Recorded only: Handrail was paused" />{/each}
{#each decision.monitored ?? [] as finding, index (index)}<FindingView {finding} note="Recorded only: monitor mode was on" />{/each}
<Unmapped maps={decision.unmapped} />
<JudgedView judged={decision.judged ?? []} />
{#if decision.lookups?.length}
  <details>
    <summary class="small">Look-ups: {decision.lookups.length}</summary>
    {#each decision.lookups as lookup, index (index)}
      <p class="quiet mono wrap-anywhere"><Text text="{lookup.app} › {lookup.tool} {JSON.stringify(lookup.arguments)}: {lookup.state}" /></p>
    {/each}
  </details>
{/if}
{#if decision.effects?.length}
  <p class="row wrap quiet small">Effects {#each decision.effects as effect (effect)}<span class="tag">{effect}</span>{/each}</p>
{/if}
{#each [...(decision.errors ?? []), ...(decision.warnings ?? [])] as text, index (index)}<Banner {text} />{/each}
