<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import Banner from "../../components/Banner.svelte";
  import DecisionView from "../../components/DecisionView.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import { REPORTED } from "../../components/offers/desk";
  import ReportForm from "../../components/offers/ReportForm.svelte";
  import Text from "../../components/Text.svelte";
  import { invoke } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { nameOrYou } from "../../lib/home.svelte";
  import { Loaded, Task } from "../../lib/loading.svelte";
  import type { CheckDetail, OverrideReport } from "../../lib/types";
  import { outcomeWords, when, wish } from "../../lib/words";
  import { wrong } from "./wrong.svelte";

  let { id, onclose }: { id: string; onclose: () => void } = $props();

  const detail = new Loaded<CheckDetail>();
  const lifting = new Task();
  let isLifted = $state(false);
  let isReporting = $state(false);
  let reported = $state<string>();
  const check = $derived(detail.value?.check);

  $effect(() => {
    void app.indexed;
    detail.load(invoke("activity_check", { id }));
  });

  const report = (report: OverrideReport) => invoke("offers_report", { check: id, ...report }).then(({ message }) => (reported = message));

  function makeRule() {
    app.ruleSeed = check;
    app.place = "rules";
  }
</script>

<Dialog title={check ? `${app.agentName(check.agent)} ${wish({ ...check, state: "over" })}` : "Check"} {onclose}>
  <Banner text={detail.error ?? lifting.error} />
  {#if check}
    <p class="quiet small wrap-anywhere">
      In <Text text={app.short(check.action.cwd ?? check.project)} /> · {when(check.time, true)} · Check {check.id}
    </p>
    <ActionView action={check.action} />
    <DecisionView decision={check} />
    {#if check.outcomes.length + check.overrides.length > 0}
      <ol class="card list" aria-label="What happened next">
        {#each check.outcomes as step, index (index)}{@render event(step.time, outcomeWords(step, check.findings.some(({ source }) => source === "team") ? undefined : nameOrYou)[1])}{/each}
        {#each check.overrides as { time, rule, reason, verdict }, index (index)}{@render event(time, `${rule} was reported as ${REPORTED[verdict]}: “${reason}”`)}{/each}
      </ol>
    {/if}
    {#if isReporting}
      <ReportForm decision={check} rules={() => invoke("offers_rules", { check: id })} send={report} onclose={() => (isReporting = false)} />
    {:else}
      <Banner tone="info" text={reported} />
    {/if}
    {#if isLifted}<Banner tone="good" text="The agent can repeat exactly this once, within 10 minutes. Tell it to try again." />{/if}
  {/if}

  {#snippet footer()}
    {#if detail.value?.can_allow_retry && !isLifted}
      <button disabled={lifting.busy} onclick={() => lifting.run(() => invoke("activity_allow_retry", { id }).then(() => (isLifted = true)))}>
        Allow one retry
      </button>
    {/if}
    {#if check?.findings.length}<button onclick={() => ((wrong.check = id), onclose())}>This was wrong</button>{/if}
    {#if !isReporting}<button disabled={!check} onclick={() => (isReporting = true)}>Report…</button>{/if}
    <button disabled={!check} onclick={makeRule}>Make a rule from this</button>
  {/snippet}
</Dialog>

{#snippet event(time: string, text: string)}
  <li class="row"><span class="grow wrap-anywhere"><Text {text} /></span><span class="quiet small numbers">{when(time, true)}</span></li>
{/snippet}
