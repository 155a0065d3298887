<script lang="ts">
  import ActionView from "../../components/ActionView.svelte";
  import Banner from "../../components/Banner.svelte";
  import DecisionView from "../../components/DecisionView.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Mark from "../../components/Mark.svelte";
  import { REPORTED } from "../../components/offers/desk";
  import ReportForm from "../../components/offers/ReportForm.svelte";
  import Text from "../../components/Text.svelte";
  import Unmapped from "../../components/Unmapped.svelte";
  import type { OverrideReport } from "../../lib/types";
  import { agentName, outcomeWords, VERDICT_NAMES, when, wish } from "../../lib/words";
  import { follow, live } from "../lib/live.svelte";
  import { server } from "../lib/server";
  import { dotted } from "../lib/words";

  let { id, onclose }: { id: string; onclose: () => void } = $props();

  const loaded = follow(["activity"], () => server.check(id));
  let isReporting = $state(false);

  const check = $derived(loaded.value);
  const story = $derived([
    ...(check?.outcomes.map((outcome) => (outcome.outcome === "away" ? "They were away, so it did not run" : outcomeWords(outcome)[1])) ?? []),
    ...(check?.overrides.map(({ by, rule, reason, verdict, result }) => `${by} reported ${rule} as ${REPORTED[verdict]}: “${reason}” ${result ?? ""}`) ?? []),
  ]);

  const send = (report: OverrideReport) => server.override(id, report).then(() => live.refresh("activity"));

  async function rules(): Promise<[string, string][]> {
    const maps = (await server.maps()).maps.filter((map) => map.live !== null);
    return maps.flatMap((map) => map.rules.map((rule): [string, string] => [`${map.id}/${rule.id}`, rule.text]));
  }
</script>

<Dialog
  title={check && !check.is_summary
  ? `${check.agent === "api" ? "An agent" : agentName(check.agent)} ${wish({ action: check.action, findings: check.decision.findings, state: "over" })}`
  : "Check"}
  {onclose}
>
  <Banner text={loaded.error} />
  {#if check}
    <p class="quiet small wrap-anywhere">
      <Text text={dotted(`For ${check.from}`, check.machine, check.action.cwd ?? check.project, when(check.time, true), `Check ${check.id}`)} />
    </p>
    {const { verdict, findings, unmapped } = $derived(check.decision)}
    {#if check.is_summary}
      <p class="row">
        <Mark {verdict} /><strong class="wrap-anywhere"><Text text={dotted(VERDICT_NAMES[verdict], agentName(check.agent), check.headline)} /></strong>
      </p>
      <Unmapped maps={unmapped} />
      <p class="quiet">
        The action broke none of the team’s rules, so its details stayed on the machine. If a rule missed it, <Text text={check.from} /> can report it from
        there.
      </p>
    {:else}
      {const isOwnVerdict = $derived(verdict !== "allow" && !findings.some(({ response }) => response === verdict))}
      <ActionView action={check.action} />
      {#if isOwnVerdict}<Banner
          tone="info"
          text="The verdict was {VERDICT_NAMES[verdict]}, by a rule that is not the team’s. What follows is only about the team’s rules."
        />{/if}
      <DecisionView decision={check.decision} />
    {/if}
    {#if story.length > 0}
      <ol class="card list" aria-label="What happened next">
        {#each story as text, index (index)}<li class="wrap-anywhere"><Text {text} /></li>{/each}
      </ol>
    {/if}
    {#if isReporting}
      <ReportForm decision={check.decision} {rules} {send} isOnServer onclose={() => (isReporting = false)} />
    {:else if !check.is_summary}
      <div class="row end"><button onclick={() => (isReporting = true)}>This was wrong</button></div>
    {/if}
  {/if}
</Dialog>
