<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { Loaded } from "../../lib/loading.svelte";
  import type { SpendEntry } from "../../lib/types";
  import { agentName, when } from "../../lib/words";

  let { changes }: { changes: number } = $props();

  const PAGE = 50;
  const STATES = { settled: ["good", "Settled"], pending: ["waits", "Pending"], failed: ["bad", "Failed"], sent: ["", "No receipt"] } as const;
  const history = new Loaded<SpendEntry[]>();
  let limit = $state(PAGE);

  $effect(() => {
    void changes;
    history.load(invoke("spend_history", { limit }));
  });

  const title = (entry: SpendEntry) => (entry.tool ? `${entry.server} › ${entry.tool}` : (entry.host ?? "A receipt"));
  const facts = (entry: SpendEntry) =>
    [when(entry.time), entry.agent ? agentName(entry.agent) : "Paid outside Handrail", entry.network, entry.other_amount, entry.error].filter(Boolean).join(
      " · ",
    );
</script>

<Banner text={history.error} />
{#if history.value?.length}
  <ul class="card list" aria-label="Payments">
    {#each history.value as entry, index (index)}
      {const [tone, state] = $derived(STATES[entry.state ?? "sent"])}
      {const payee = $derived(entry.payee ?? entry.host)}
      <li class="row top">
        <div class="grow wrap-anywhere">
          <p><strong><Text text={title(entry)} /></strong></p>
          <p class="quiet small"><Text text={facts(entry)} /></p>
          {#if payee}<p class="quiet small">To <span class="mono"><Text text={payee} /></span></p>{/if}
          {#if entry.transaction}<p class="quiet small">Transaction <span class="mono"><Text text={entry.transaction} /></span></p>{/if}
        </div>
        <span class="tag {tone}">{state}</span>
        <strong class="numbers amount">{entry.amount ? `${entry.amount} USDC` : "Unknown"}</strong>
      </li>
    {/each}
  </ul>
  {#if history.value.length === limit}<button onclick={() => (limit += PAGE)}>Show more</button>{/if}
{:else if history.value}
  <Empty
    icon="spend"
    title="Nothing has been paid"
    text="Payments that pass through Handrail appear here, with their receipts. Those that were stopped are under Activity."
  />
{/if}

<style>
  .amount { min-width: 84px; text-align: right; }
</style>
