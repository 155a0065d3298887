<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Empty from "../../components/Empty.svelte";
  import Page from "../../components/Page.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { describe, Loaded, Task } from "../../lib/loading.svelte";
  import type { PlanCall } from "../../lib/types";
  import { count, sentence } from "../../lib/words";
  import DryRuns from "./DryRuns.svelte";
  import PlanCard from "./PlanCard.svelte";

  const plan = new Loaded<PlanCall[]>();
  const working = new Task();
  /** A call that comes in later is never chosen by itself, so none runs unseen. */
  let ticked = $state.raw<string[]>([]);
  let running = $state<string>();

  const calls = $derived(plan.value ?? []);
  const waiting = $derived(calls.filter((call) => !call.result));
  const finished = $derived(calls.filter((call) => call.result));
  const chosen = $derived(waiting.filter((call) => ticked.includes(call.id)));
  const guardless = $derived(new Set(waiting.filter((call) => !call.has_guard).map((call) => `${call.server} in ${app.short(call.folder)}`)));

  const reload = () => plan.load(invoke("plan_list", { chosen: ticked }));
  $effect(() => {
    void app.planChanges;
    reload();
  });

  async function runOne(call: PlanCall) {
    running = call.id;
    const name = `Call ${calls.findIndex(({ id }) => id === call.id) + 1}`;
    const result = await invoke("plan_run", { id: call.id, seal: call.seal }).catch((error) => {
      throw new Error(`${name} did not run. ${sentence(describe(error))}`);
    });
    if (result.state !== "done") throw new Error(`${name} ${result.state === "failed" ? "failed" : "has not answered"}, so no later call was run.`);
  }

  const run = () =>
    working.run(async () => {
      const all = chosen;
      try {
        for (const call of all) await runOne(call).finally(reload);
        app.say(`Ran ${count(all.length, "call")}.`);
      } finally {
        running = undefined;
      }
    });

  const discard = (some: PlanCall[]) => working.run(() => invoke("plan_discard", { ids: some.map(({ id }) => id) }).finally(reload));
  const chooseAll = () => (ticked = waiting.filter((call) => call.decision.verdict !== "stop").map(({ id }) => id));
</script>

<svelte:window onfocus={reload} />

<Page title="Plan">
  {#snippet actions()}
    {#if finished.length > 0}<button class="plain" disabled={working.busy} onclick={() => discard(finished)}>Clear finished</button>{/if}
    {#if waiting.length > 0}
      {#if chosen.length > 0}
        <button disabled={working.busy} onclick={() => discard(chosen)}>Discard</button>
      {/if}
      <button disabled={working.busy} onclick={chooseAll}>Choose all</button>
      <button class="primary" disabled={working.busy || chosen.length === 0 || chosen.some((call) => !call.has_guard)} onclick={run}>
        {chosen.length > 0 ? `Run ${count(chosen.length, "call")}` : "Run"}
      </button>
    {/if}
  {/snippet}

  <Banner text={plan.error ?? working.error} />
  {#each guardless as place (place)}
    <Banner tone="info" text="The guard of {place} is no longer running, so its calls cannot run. Start the agent there again to run them." />
  {/each}
  {#if waiting.length > 0}
    <p class="quiet">A dry run previewed these writes. Those that you choose are checked again and run once, in this order, exactly as shown.</p>
  {/if}
  {#each calls as call, index (call.id)}
    <PlanCard
      {call}
      number={index + 1}
      isChosen={ticked.includes(call.id)}
      isRunning={running === call.id}
      busy={working.busy}
      onchoose={(on) => (ticked = on ? [...ticked, call.id] : ticked.filter((id) => id !== call.id))}
    />
  {:else}
    {#if plan.value}
      <Empty
        icon="plan"
        title="Nothing is planned"
        text="With Dry run on for a server, its reads run and its writes collect here, for you to review and run."
      />
      <section class="card list" aria-label="Dry run"><h2>Dry run</h2><DryRuns /></section>
    {/if}
  {/each}
</Page>
