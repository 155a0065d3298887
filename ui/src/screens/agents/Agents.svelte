<script lang="ts">
  import Banner from "../../components/Banner.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Page from "../../components/Page.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { HookProof, SetupChoices, SetupPlan, Survey, UndoReport } from "../../lib/types";
  import { sentence } from "../../lib/words";
  import AgentCard from "./AgentCard.svelte";
  import Changes from "./Changes.svelte";
  import NoAgents from "./NoAgents.svelte";
  import Proofs from "./Proofs.svelte";
  import { applied, restartOnce } from "./report";
  import ServerModes from "./ServerModes.svelte";
  import SignIns from "./SignIns.svelte";
  import Undone from "./Undone.svelte";

  const agents = new Loaded<Survey>();
  const working = new Task();
  let review = $state.raw<{ choices: Partial<SetupChoices>; plan: SetupPlan }>();
  let proofs = $state.raw<HookProof[]>();
  let undone = $state.raw<UndoReport>();
  const survey = $derived(agents.value);

  const look = () => agents.load(invoke("agents_survey"));
  $effect(() => {
    void app.trouble;
    look();
  });

  const work = (job: () => Promise<unknown>) => working.run(() => job().finally(look));
  const propose = (choices: Partial<SetupChoices>) => work(async () => (review = { choices, plan: await invoke("agents_plan", { choices }) }));

  const apply = (choices: Partial<SetupChoices>) =>
    work(async () => {
      review = undefined;
      app.say(`Done. ${restartOnce(applied(await invoke("agents_apply", { choices })).restart)}`);
    });
</script>

<Page title="Agents">
  {#snippet actions()}
    {#if survey?.can_undo}
      <button disabled={working.busy} onclick={() => work(async () => (proofs = await invoke("agents_prove")))}>Test the hooks</button>
      <button disabled={working.busy} onclick={() => work(async () => (undone = await invoke("agents_undo")))}>Undo last change</button>
    {:else if survey?.clients.length}
      <button class="primary" onclick={() => (app.place = "setup")}>Start setup</button>
    {/if}
  {/snippet}

  <Banner text={agents.error ?? working.error} />
  {#each survey?.problems ?? [] as problem, index (index)}<Banner text={sentence(problem)} />{/each}
  <SignIns />
  {#each survey?.clients ?? [] as client (client.id)}
    <AgentCard {client} busy={working.busy} onpropose={propose} onapply={apply} />
  {:else}
    {#if survey}<NoAgents onlook={look} />{/if}
  {/each}
  {#if survey && (survey.clients.length > 0 || app.modes.monitor || Object.keys(app.modes.servers).length > 0)}<ServerModes {survey} />{/if}
</Page>

{#if review}
  {const { choices, plan } = $derived(review)}
  <Dialog title="Review the change" onclose={() => (review = undefined)}>
    <Changes {plan} />
    {#snippet footer()}
      <button onclick={() => (review = undefined)}>Cancel</button>
      <button class="primary" onclick={() => apply(choices)}>Apply</button>
    {/snippet}
  </Dialog>
{:else if proofs}
  <Dialog title="Do the hooks work?" onclose={() => (proofs = undefined)}><Proofs bind:proofs /></Dialog>
{:else if undone}
  <Dialog title="Undone" onclose={() => (undone = undefined)}><Undone report={undone} /></Dialog>
{/if}
